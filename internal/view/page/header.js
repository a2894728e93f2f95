// The title, the run's figures, its fault and what the page leaves out.

/** @import {Fault, Recording} from "page/types.js" */
import { html } from "page/dom.js";
import { shorten } from "page/numbers.js";
import { lineName, siteText } from "page/source.js";

/** @param {Recording} run */
export function drawHeader(run) {
  const facts = run.facts.map((fact) =>
    html("div", { title: fact.meaning }, html("dt", {}, fact.name), html("dd", {}, fact.value)),
  );
  const theme = html("button", { id: "theme", class: "chip", title: "Light or dark (T)", click: switchTheme }, "◐");
  return html("header", {}, html("h1", {}, run.title), html("dl", { id: "facts" }, facts), theme);
}

export function switchTheme() {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
}

/** @param {Recording} run */
export function drawOmissions(run) {
  if (run.omitted.length === 0) return undefined;
  return html("p", { id: "omitted" }, html("b", {}, "Left out. "), run.omitted.join(" "));
}

/**
 * @param {Recording} run
 * @param {Fault} fault
 */
export function drawFault(run, fault) {
  const place = lineName(run, run.sites[fault.places[0]?.site]);
  const kind = fault.kind === "conflict" || fault.kind === "deadlock" ? fault.kind : `${fault.kind} error`;
  const who = fault.places
    .filter(({ text }) => text !== "here")
    .map(({ site, text }) => `\`${shorten(siteText(run, site), 60)}\`: ${text}`);
  const calls = fault.calls.map((call) => `in ${call.text}, called from ${lineName(run, run.sites[call.site])}`);
  return html(
    "div",
    { id: "fault", role: "alert" },
    html("h2", {}, `✕ ${kind}${place && `, ${place}`}: `, html("span", {}, withCode(fault.message))),
    [...who, ...fault.notes, ...calls].map((note) => html("p", {}, withCode(note))),
    fault.help && html("p", {}, html("b", {}, "What to do: "), withCode(fault.help)),
  );
}

/** @param {string} text which quotes code in backticks */
function withCode(text) {
  return text.split(/`([^`]+)`/).map((piece, k) => (k % 2 ? html("code", {}, piece) : piece));
}
