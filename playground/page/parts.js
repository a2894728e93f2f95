// Small pieces that every screen uses. Descriptions of elements are the viewer's, in which a string is always text.

/** @import {Child} from "../../internal/view/page/dom.js" */
/** @import {Fault} from "./types.js" */
import { html, render, svg } from "../../internal/view/page/dom.js";

export { classes, css, html, render, svg } from "../../internal/view/page/dom.js";
export { clamp, count, number, ticks } from "../../internal/view/page/numbers.js";

/** @param {string} id of an element of index.html */
export function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} name of a symbol in index.html */
export function icon(name) {
  return svg("svg", { class: "icon", "aria-hidden": "true" }, svg("use", { href: `#icon-${name}` }));
}

/** @param {import("../../internal/view/page/dom.js").Tag} tag */
export function elementOf(tag) {
  const holder = document.createElement("div");
  render(holder, [tag]);
  return /** @type {HTMLElement} */ (holder.firstChild);
}

/**
 * Sets what is in backticks as code.
 * @param {string} text
 */
export function withCode(text) {
  return text.split(/`([^`\n]+)`/).map((piece, k) => (k % 2 ? html("code", {}, piece) : piece));
}

// eslint-disable-next-line no-control-regex -- that is what a colour starts with
const colour = /\x1b\[([\d;]*)m/g;

/**
 * Turns a terminal's colours into classes.
 * @param {string} text
 */
export function coloured(text) {
  const [first, ...rest] = text.split(colour);
  /** @type {Child[]} */
  const pieces = [first];
  for (let k = 0; k < rest.length; k += 2) {
    const style = rest[k].replace(/\d+/g, "ansi$&").replaceAll(";", " ");
    if (rest[k + 1]) pieces.push(rest[k] === "0" ? rest[k + 1] : html("span", { class: style }, rest[k + 1]));
  }
  return pieces;
}

/**
 * What a terminal would show. Its sentences may wrap, but not its tables and drawings.
 * @param {string} text
 */
export function terminalLines(text) {
  const isDrawn = /\S {2,}\S| \|| {12}/;
  return text
    .split("\n")
    .flatMap((line, k) => [
      k > 0 && "\n",
      ...(isDrawn.test(line.replace(colour, "")) ? coloured(line) : [html("span", { class: "said" }, coloured(line))]),
    ]);
}

/** @param {Fault} fault */
export function account(fault) {
  const style = fault.stopped ? "account stopped" : "account";
  return html("pre", { class: style, role: "alert", tabindex: 0 }, terminalLines(fault.text.trimEnd()));
}

/** @param {string[] | null | undefined} sentences */
export function notes(sentences) {
  return (sentences ?? []).map((sentence) => html("p", { class: "note" }, withCode(sentence)));
}

/** @param {string} text */
export function waiting(text) {
  return html("p", { class: "placeholder" }, html("i", { class: "spinner" }), text);
}

/**
 * Lists the pages of a book.
 * @param {HTMLElement} nav
 * @param {{href: string, title: string, current: boolean}[]} pages
 */
export function drawContents(nav, pages) {
  const link = (/** @type {typeof pages[0]} */ { href, title, current }) =>
    html("a", { href, "aria-current": current && "page" }, title.replaceAll("`", ""));
  render(nav, pages.map(link));
  nav.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
}

/**
 * The number of letters that fit across an element.
 * @param {HTMLElement} element
 */
export function columnsOf(element) {
  return Math.max(40, Math.min(120, Math.floor(element.clientWidth / 8.5) - 4));
}

/**
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

let toastTimer = 0;

/**
 * Says something at the bottom of the page. Bad news stays until it is closed.
 * @param {string} text
 * @param {{bad?: boolean}} [options]
 */
export function tell(text, { bad } = {}) {
  const words = text.includes("\x1b") ? coloured(text.trimEnd()) : withCode(text);
  const close = () => render(part("toast"), []);
  const button = html("button", { class: "quiet", "aria-label": "Close", click: close }, icon("close"));
  render(part("toast"), [html("div", { class: bad ? "bad" : "" }, html("p", {}, words), button)]);
  clearTimeout(toastTimer);
  if (!bad) toastTimer = setTimeout(close, 7000);
}

/**
 * Shows the one dialog.
 * @param {string} title
 * @param {Child[]} children
 */
export function showDialog(title, children) {
  const dialog = /** @type {HTMLDialogElement} */ (part("dialog"));
  part("dialog-title").textContent = title;
  if (!dialog.open) part("dialog-body").replaceChildren();
  render(part("dialog-body"), children);
  if (!dialog.open) dialog.showModal();
}

export function closeDialog() {
  /** @type {HTMLDialogElement} */ (part("dialog")).close();
}
