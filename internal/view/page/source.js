// The program's text, with the running lines lit.

/** @import {Mark, Recording, Site} from "page/types.js" */
import { classes, html } from "page/dom.js";

const tokens =
  /(#.*|"(?:[^"\\]|\\.)*"|\b(?:model|import|param|input|output|let|var|if|else|while|for|in|by|break|continue|pardo|proc|return|print|assert|spmd|send|recv|put|get|sync|and|or|not|xor)\b)/;

export class Source {
  /** @type {Map<string, {site: Site, plain: Element, lit: Element}>} */
  #lit = new Map();

  /** @param {Recording} run */
  constructor(run) {
    this.run = run;
    this.lines = run.files.map((file) => file.lines.map((text, k) => drawLine(k + 1, colour(text))));
    const files = run.files.map((file, k) => {
      return html("section", {}, k > 0 && html("h2", {}, file.name), this.lines[k]);
    });
    this.element = html("div", { id: "source", tabindex: 0 }, files);
  }

  /**
   * @param {Mark[]} marks a mark without text is a call that waits
   * @param {boolean} faulty whether they are the places of a fault
   */
  light(marks, faulty) {
    for (const { plain, lit } of this.#lit.values()) lit.replaceWith(plain);
    this.#lit.clear();
    for (const mark of marks) {
      const site = this.run.sites[mark.site];
      if (site && !this.#lit.has(lineKey(site))) this.#lightLine(site, marks, faulty);
    }
    this.#reveal();
  }

  /**
   * @param {Site} site
   * @param {Mark[]} marks
   * @param {boolean} faulty
   */
  #lightLine(site, marks, faulty) {
    const plain = this.lines[site.file][site.line - 1];
    if (!plain) return;
    const here = marks.filter((mark) => mark.text && lineKey(this.run.sites[mark.site]) === lineKey(site));
    const spans = here.map((mark) => this.run.sites[mark.site]);
    const lit = drawLine(site.line, underline(this.run.files[site.file].lines[site.line - 1], spans));
    lit.className = classes("line", { lit: here.length, calling: !here.length, faulty: faulty && here.length });
    if (here.length)
      lit.firstElementChild?.append(
        html(
          "small",
          {},
          here
            .map((mark) => mark.text)
            .join(" · ")
            .replaceAll("`", ""),
        ),
      );
    plain.replaceWith(lit);
    this.#lit.set(lineKey(site), { site, plain, lit });
  }

  /** Scrolls this pane, and not the whole page, to the first running line. */
  #reveal() {
    const line = this.element.querySelector(".lit")?.getBoundingClientRect();
    const pane = this.element.getBoundingClientRect();
    if (line && (line.top < pane.top + 30 || line.bottom > pane.bottom)) {
      this.element.scrollTop += line.top - pane.top - pane.height / 2;
    }
  }
}

/** @param {Site | undefined} site */
function lineKey(site) {
  return `${site?.file}:${site?.line}`;
}

/**
 * @param {number} number
 * @param {(Element | string)[]} pieces
 */
function drawLine(number, pieces) {
  return html("div", { class: "line", "data-line": number }, html("code", {}, pieces));
}

/** @param {string} text */
function colour(text) {
  return text.split(tokens).map((piece, k) => {
    if (k % 2 === 0) return piece;
    return html("span", { class: { "#": "comment", '"': "string" }[piece[0]] ?? "keyword" }, piece);
  });
}

/**
 * Marks the stretches of a line that some site covers.
 * @param {string} text
 * @param {Site[]} sites
 */
function underline(text, sites) {
  const letters = [...text];
  const cuts = [...new Set([0, letters.length, ...sites.flatMap((site) => [site.from, site.to])])].sort(
    (a, b) => a - b,
  );
  return cuts.slice(1).flatMap((to, k) => {
    const pieces = colour(letters.slice(cuts[k], to).join(""));
    return sites.some((site) => site.from < to && to <= site.to) ? [html("mark", {}, pieces)] : pieces;
  });
}

/**
 * What a site covers, up to the end of its first line.
 * @param {Recording} run
 * @param {number} id
 */
export function siteText(run, id) {
  const site = run.sites[id];
  if (!site) return "";
  return [...(run.files[site.file].lines[site.line - 1] ?? "")].slice(site.from, site.to).join("");
}

/**
 * @param {Recording} run
 * @param {{file: number, line: number} | undefined} place
 */
export function lineName(run, place) {
  if (!place) return "";
  return place.file === 0 ? `line ${place.line}` : `${run.files[place.file].name}:${place.line}`;
}
