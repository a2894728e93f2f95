// Tells about whatever the reader has clicked.

/** @import {Fact, Page, Touch} from "page/types.js" */
import { classes, html, pressable, row, table } from "page/dom.js";
import { frameName, goTo, select, selectedProcessor } from "page/frames.js";
import { cellName } from "page/memory.js";
import { count, shorten } from "page/numbers.js";
import { lineName } from "page/source.js";

const mostRows = 200;

/**
 * @param {Page} page
 * @returns {Element[]}
 */
export function inspect(page) {
  const { selection } = page;
  switch (selection?.kind) {
    case "cell":
      return cellHistory(page, selection.variable, selection.box);
    case "processor":
      return processorState(page, selection.name);
    case "facts":
      return [heading(page, selection.title), factTable(selection.facts)];
    default:
      return [];
  }
}

/**
 * @param {Page} page
 * @param {string} title
 */
function heading(page, title) {
  const close = html("button", { class: "chip", title: "Close (Esc)", click: () => select(page, undefined) }, "✕");
  return html("h2", {}, title, close);
}

/** @param {Fact[]} facts */
function factTable(facts) {
  const rows = facts.map((fact) => row([fact.name, fact.value]));
  return html("table", { class: "facts" }, html("tbody", {}, rows));
}

/**
 * @param {Page} page
 * @param {string} name
 */
function processorState(page, name) {
  const title = heading(page, `Processor ${name}`);
  const processor = selectedProcessor(page);
  if (!processor) return [title, html("p", {}, "It is not among the processors drawn in this step.")];
  const { run } = page;
  const facts = [
    { name: "runs", value: lineName(run, run.sites[processor.site]) },
    ...processor.calls.map((call) => ({ name: `in ${call.text}`, value: lineName(run, run.sites[call.site]) })),
    ...processor.touches.map((touch) => ({ name: touch.write ? "writes" : "reads", value: assignment(touch) })),
  ];
  const locals = processor.locals.length
    ? [html("h3", {}, "Its variables after the step"), factTable(processor.locals)]
    : [];
  return [title, factTable(facts), ...locals];
}

/** @param {Touch} touch */
export function assignment(touch) {
  return `${touch.cell} = ${touch.value}`;
}

/**
 * @param {Page} page
 * @param {number} id
 * @param {number} box
 */
function cellHistory(page, id, box) {
  const variable = page.run.variables[id];
  const events = page.memory.usedIn[id].flatMap((frame) => cellEvent(page, frame, id, box) ?? []);
  const passed = events.filter((event) => event.frame <= page.frame).length;
  const first = Math.max(0, passed - mostRows / 2);
  const rows = events.slice(first, first + mostRows).map(({ frame, what, value }) =>
    row([frameName(page.run.frames[frame]), what, value], {
      class: classes("event", { current: frame === page.frame }),
      ...pressable(`event ${frame}`, () => goTo(page, frame)),
    }),
  );
  const start = row(["At first", "", page.memory.changes[id][box][0].value]);
  const band = variable.stride > 1 ? `, and the next ${count(variable.stride - 1, "cell")}` : "";
  return [
    heading(page, `History of ${cellName(variable, box)}${band}`),
    table(["When", "", "Value"], [start, ...rows]),
  ];
}

/**
 * What a frame did with a box, if anything.
 * @param {Page} page
 * @param {number} frame
 * @param {number} id
 * @param {number} box
 */
function cellEvent(page, frame, id, box) {
  const { uses, processors, final } = page.run.frames[frame];
  const use = uses.find((candidate) => candidate.variable === id);
  const by = (/** @type {boolean} */ write) => {
    const touches = (/** @type {Touch} */ touch) =>
      touch.variable === id && touch.box === box && !!touch.write === write;
    const names = processors.filter((processor) => processor.touches.some(touches));
    return names.length ? ` by ${shorten(names.map((processor) => processor.name).join("; "), 40)}` : "";
  };
  const what = [use?.read.includes(box) && `read${by(false)}`, use?.written.includes(box) && `written${by(true)}`];
  if (!what.some(Boolean) && !final) return undefined;
  const value = page.memory.changes[id][box].findLast((change) => change.frame <= frame)?.value;
  return { frame, what: what.filter(Boolean).join("\n"), value };
}
