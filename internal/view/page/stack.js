// All steps, one below another: the picture of a tree or a circuit in a textbook.

/** @import {Page, View} from "page/types.js" */
/** @import {Rect} from "page/cells.js" */
/** @import {Layer} from "page/dataflow.js" */
import { straight } from "page/arrows.js";
import { bottom, drawBoxes, top, withShadesExplained } from "page/cells.js";
import { Dataflow } from "page/dataflow.js";
import { caption, chip, classes, figure, label, legend, pressable, svg, toolbar } from "page/dom.js";
import { frameName, goTo, running, stepTrack } from "page/frames.js";
import { indices, rowLength } from "page/memory.js";
import { clamp, number, shorten, upTo } from "page/numbers.js";

const mostBoxes = 3000;
const mostLayers = 400;
const margin = 150;

/**
 * @param {Page} page
 * @returns {View | undefined}
 */
export function stackView(page) {
  const { frames, variables } = page.run;
  const steps = frames.filter((frame) => !frame.final && !frame.failed);
  if (!steps.some((frame) => frame.uses.some((use) => use.written.length > 0))) return undefined;
  const names = [...new Set(steps.flatMap((frame) => frame.uses.map((use) => variables[use.variable].name)))];
  const hidden = new Set();
  let sheets = cutIntoSheets(page, hidden);
  const toggle = (/** @type {string} */ name) => {
    if (!hidden.delete(name)) hidden.add(name);
    sheets = cutIntoSheets(page, hidden);
    page.redraw();
  };
  return {
    id: "stack",
    title: "All steps",
    track: stepTrack(page),
    lit: () => running(page),
    draw(width, height) {
      const sheet = sheets.findLast(({ first }) => first <= page.frame) ?? sheets[0];
      const chips = names.map((name) => chip(name, !hidden.has(name), () => toggle(name)));
      const text = "Time runs down. Each row is what a step wrote, with arrows from the cells that it read.";
      return [
        caption(text, legend({ "box write": "written", box: "unchanged" })),
        toolbar(names.length > 1 && ["Show", ...chips], sheets.length > 1 && sheetChips(page, sheets, sheet)),
        ...withShadesExplained(drawSheet(page, sheet.flow, width, height)),
      ];
    },
  };
}

/** @typedef {{first: number, last: number, flow: Dataflow}} Sheet as many frames as one figure can hold */

/**
 * @param {Page} page
 * @param {Set<string>} hidden
 */
function cutIntoSheets(page, hidden) {
  const { frames, variables } = page.run;
  const isFull = (/** @type {Dataflow} */ { layers }) =>
    layers.length >= mostLayers ||
    layers.reduce((sum, layer) => sum + rowLength(variables[layer.variable]), 0) > mostBoxes;
  /** @type {Sheet[]} */
  const sheets = [];
  frames.forEach((frame, index) => {
    if (frame.final || frame.failed) return;
    if (sheets.length === 0 || isFull(sheets[sheets.length - 1].flow)) {
      sheets.push({ first: index, last: index, flow: new Dataflow(page, (id) => !hidden.has(variables[id].name)) });
    }
    sheets[sheets.length - 1].flow.add(index);
    sheets[sheets.length - 1].last = index;
  });
  return sheets;
}

/**
 * @param {Page} page
 * @param {Sheet[]} sheets
 * @param {Sheet} sheet
 */
function sheetChips(page, sheets, sheet) {
  const step = (/** @type {number} */ frame) => number(page.run.frames[frame].step);
  const [earlier, later] = [-1, 1].map((by) => sheets[sheets.indexOf(sheet) + by]);
  return [
    earlier && chip("Earlier", false, () => goTo(page, earlier.first)),
    `Steps ${step(sheet.first)} to ${step(sheet.last)}`,
    later && chip("Later", false, () => goTo(page, later.first)),
  ];
}

/**
 * Every row spans the figure, so that arrays of halving lengths make a tree.
 * @param {Page} page
 * @param {Dataflow} flow
 * @param {number} width
 * @param {number} height
 */
function drawSheet(page, { layers, edges }, width, height) {
  const rows = shareRows(page, layers);
  const pitch = clamp((height - 110) / rows.length, 54, 96);
  const seats = new Map(
    rows.flatMap((row, k) => row.map((layer, at) => [layer, { y: 12 + k * pitch, at, of: row.length }])),
  );
  const place = (/** @type {Layer} */ layer, /** @type {number} */ box) => {
    const { y, at, of } = seats.get(layer) ?? { y: 0, at: 0, of: 1 };
    const length = rowLength(page.run.variables[layer.variable]);
    const share = (width - margin - 8) / of;
    const gap = of > 1 && length > 1 ? Math.min(16, share / 8) : 0;
    const slot = (share - gap) / length;
    const size = slot < 24 ? slot : Math.min(slot - 3, length === 1 ? 140 : 72);
    return { x: margin + at * share + gap / 2 + (box % length) * slot + (slot - size) / 2, y, width: size, height: 26 };
  };
  const arrows = edges.map(({ from, source, to, target }) => {
    const [start, end] = [place(from, source), place(to, target)];
    const current = to.frame === page.frame;
    const style = classes("flow", { current, thin: end.width < 20, faint: !current && end.y - start.y > 3.5 * pitch });
    return straight(bottom(start), top(end), style, end.width < 20 ? 4 : 7);
  });
  const bands = rows.map((row) => drawBand(page, row, place(row[0], 0).y, width));
  const boxes = layers.flatMap((layer) => drawLayer(page, layer, (box) => place(layer, box)));
  return figure(width, 48 + Math.max(0, rows.length - 1) * pitch, "All steps, stacked", bands, arrows, boxes);
}

/**
 * In one step, the rows of a matrix stand side by side, and so do the arrays of calls.
 * @param {Page} page
 * @param {Layer[]} layers
 */
function shareRows(page, layers) {
  const key = (/** @type {Layer} */ { frame, side, variable }) =>
    `${frame} ${side} ${page.run.variables[variable].global && variable}`;
  const rows = [...Map.groupBy(layers, key).values()];
  return rows.map((row) =>
    row.every(({ variable }) => variable === row[0].variable) ? row.toSorted((a, b) => a.row - b.row) : row,
  );
}

/**
 * A row's backdrop and title, which lead to its step.
 * @param {Page} page
 * @param {Layer[]} row
 * @param {number} y
 * @param {number} width
 */
function drawBand(page, [layer, ...others], y, width) {
  const variable = page.run.variables[layer.variable];
  const leading =
    variable.stride === 1 && others.length === 0 ? indices(variable, layer.row * rowLength(variable)).slice(0, -1) : [];
  const names = new Set([layer, ...others].map((each) => page.run.variables[each.variable].name));
  const name = shorten([...names].join(","), 8) + (leading.length ? `[${leading.join(",")}]` : "");
  const written = layer.side === "after";
  const attributes = {
    class: classes("band", { current: written && layer.frame === page.frame }),
    ...pressable(`band ${y}`, () => goTo(page, layer.frame)),
  };
  return svg(
    "g",
    attributes,
    svg("rect", { x: 0, y: y - 5, width, height: 36, rx: 6 }),
    label(6, y + 13, "note", written ? frameName(page.run.frames[layer.frame]) : "Given"),
    label(margin - 8, y + 13, "name end", name),
  );
}

/**
 * @param {Page} page
 * @param {Layer} layer
 * @param {(box: number) => Rect} place
 */
function drawLayer(page, layer, place) {
  const length = rowLength(page.run.variables[layer.variable]);
  const boxes = upTo(length).map((column) => layer.row * length + column);
  const values = page.memory.values(layer.variable, layer.frame, layer.side);
  const styles = (/** @type {number} */ box) => ({
    write: layer.written.has(box),
    unchanged: layer.side === "after" && !layer.written.has(box),
  });
  return drawBoxes(page, layer.variable, values, boxes, place, styles);
}
