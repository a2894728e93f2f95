// An array of indices, drawn as pointers: one row for each step that changes it.

/** @import {Page, View} from "page/types.js" */
/** @import {Side} from "page/memory.js" */
import { arc } from "page/arrows.js";
import { drawBoxes, fitted } from "page/cells.js";
import { caption, chip, classes, figure, label, pressable, svg, toolbar } from "page/dom.js";
import { frameName, goTo, running, select, stepTrack } from "page/frames.js";
import { clamp, largest, shorten, upTo } from "page/numbers.js";

const mostNodes = 128;
const mostRows = 12;
const margin = 96;

/** @typedef {{frame: number, side: Side, targets: number[]}} Version a target outside the array is nil */
/** @typedef {{id: number, versions: Version[], depth: number, order: number[]}} Structure */

/**
 * @param {Page} page
 * @returns {View | undefined}
 */
export function pointersView(page) {
  const structures = page.run.variables.flatMap((_, id) => readStructure(page, id) ?? []);
  if (structures.length === 0) return undefined;
  const score = (/** @type {Structure} */ { id, versions }) =>
    (isFollowed(page, id) ? 1000 : 0) + Math.min(versions.length, 2);
  structures.sort((a, b) => score(b) - score(a));
  let [chosen] = structures;
  let byIndex = false;
  const change = (/** @type {() => unknown} */ action) => () => (action(), page.redraw());
  return {
    id: "pointers",
    title: "Pointers",
    track: stepTrack(page),
    lit: () => running(page),
    draw(width) {
      const name = (/** @type {Structure} */ { id }) => page.run.variables[id].name;
      const arrays = structures.slice(0, 12).map((each) =>
        chip(
          name(each),
          each === chosen,
          change(() => (chosen = each)),
          `array ${each.id}`,
        ),
      );
      const order = byIndex ? upTo(chosen.order.length) : chosen.order;
      return [
        caption(
          `Each circle is an index i, with an arrow to ${name(chosen)}[i]. Each row is a step that moves arrows.`,
        ),
        toolbar(
          "Array",
          arrays,
          "Order",
          chip(
            "along the pointers",
            !byIndex,
            change(() => (byIndex = false)),
          ),
          chip(
            "by index",
            byIndex,
            change(() => (byIndex = true)),
          ),
        ),
        ...drawVersions(page, chosen, order, width),
      ];
    },
  };
}

/**
 * Reads a variable as pointers, if it mostly holds its own indices whenever it was recorded.
 * @param {Page} page
 * @param {number} id
 * @returns {Structure | undefined}
 */
function readStructure(page, id) {
  const { integer, lens, lows, cells } = page.run.variables[id];
  if (!integer || lens.length !== 1 || cells < 2 || cells > mostNodes) return undefined;
  const isIndex = (/** @type {{value: string}} */ { value }) => Number(value) >= -1 && Number(value) <= lows[0] + cells;
  if (!page.memory.changes[id].every((changes) => changes.every(isIndex))) return undefined;
  const version = (/** @type {number} */ frame, /** @type {Side} */ side) => {
    const targets = page.memory.values(id, frame, side).map((value) => Number(value) - lows[0]);
    return { frame, side, targets };
  };
  const moves = new Set(page.memory.changes[id].flat().flatMap(({ frame, side }) => (side === "after" ? [frame] : [])));
  const versions = [...moves].sort((a, b) => a - b).map((frame) => version(frame, "after"));
  const given = version(page.memory.usedIn[id][0], "before");
  if (new Set(given.targets).size > 1) versions.unshift(given);
  const deepest = versions.map(({ targets }) => arrange(targets)).sort((a, b) => b.depth - a.depth)[0];
  return deepest && deepest.depth > 1 && (versions.length > 1 || isFollowed(page, id))
    ? { id, versions, ...deepest }
    : undefined;
}

/**
 * Whether some processor used one of a variable's values to find another of its cells.
 * @param {Page} page
 * @param {number} id
 */
function isFollowed({ run, memory }, id) {
  const [low] = run.variables[id].lows;
  return memory.usedIn[id].some((frame) =>
    run.frames[frame].processors.some(({ touches }) => {
      const reads = touches.filter((touch) => touch.variable === id && !touch.write);
      return reads.some((a) => reads.some((b) => a.box !== b.box && Number(a.value) - low === b.box));
    }),
  );
}

/**
 * Orders nodes so that each follows those that point at it, and a list runs from left to right.
 * @param {number[]} targets
 */
function arrange(targets) {
  const sources = targets.map(() => /** @type {number[]} */ ([]));
  targets.forEach((target, node) => sources[target]?.push(node));
  const seen = new Set();
  /** @type {number[]} */
  const order = [];
  /** @type {(node: number) => number} */
  const visit = (node) => {
    if (seen.has(node)) return -1;
    seen.add(node);
    const depth = 1 + largest(sources[node].map(visit), -1);
    order.push(node);
    return depth;
  };
  const nodes = upTo(targets.length);
  const roots = nodes.filter((node) => targets[node] === node || !sources[targets[node]]);
  return { depth: largest([...roots, ...nodes].map(visit)), order };
}

/**
 * @param {Page} page
 * @param {Structure} structure
 * @param {number[]} order
 * @param {number} width
 */
function drawVersions(page, { id, versions }, order, width) {
  const present = versions.findLastIndex((version) => version.frame <= page.frame);
  const first = clamp(present - mostRows / 2, 0, versions.length - mostRows);
  return versions.slice(first, first + mostRows).map((version, k) => {
    const previous = versions[first + k - 1];
    return drawVersion(page, id, version, previous, order, width, first + k === Math.max(0, present));
  });
}

/**
 * @param {Page} page
 * @param {number} id
 * @param {Version} version
 * @param {Version | undefined} previous
 * @param {number[]} order
 * @param {number} width
 * @param {boolean} current
 */
function drawVersion(page, id, version, previous, order, width, current) {
  const slot = Math.min(64, (width - margin - 8) / order.length);
  const radius = Math.min(14, slot / 2 - 1);
  const x = (/** @type {number} */ node) => margin + (order.indexOf(node) + 0.5) * slot;
  const rise = (/** @type {number} */ from, /** @type {number} */ to) => 8 + 1.5 * Math.sqrt(Math.abs(x(to) - x(from)));
  const pointers = version.targets.flatMap((to, from) => (order.includes(to) ? [{ from, to }] : []));
  const y =
    largest(
      pointers.map(({ from, to }) => rise(from, to)),
      16,
    ) + 10;
  const arcs = pointers.map(({ from, to }) => {
    const side = (x(to) >= x(from) ? 1 : -1) * Math.min(4, radius / 2);
    const style = previous && previous.targets[from] !== to ? "write" : "flow";
    return arc({ x: x(from) + side, y }, { x: x(to) - side, y }, from === to ? 16 : rise(from, to), style);
  });
  const nodes = order.map((node) => drawNode(page, id, node, x(node), y + radius, radius));
  const beside = companions(page, id, version.frame);
  const rows = beside.flatMap((other, k) => {
    const top = y + 2 * radius + 4 + 24 * k;
    const place = (/** @type {number} */ box) => ({ x: x(box) - slot / 2, y: top, width: slot, height: 24 });
    const name = label(margin - 6, top + 12, "name end", shorten(page.run.variables[other].name, 9));
    return [
      name,
      ...drawBoxes(page, other, page.memory.values(other, version.frame, version.side), order, place, () => ({})),
    ];
  });
  const height = y + 2 * radius + 10 + 24 * beside.length;
  const title = version.side === "before" ? "Given" : frameName(page.run.frames[version.frame]);
  const backdrop = svg(
    "g",
    { class: classes("band", { current }), ...pressable(title, () => goTo(page, version.frame)) },
    svg("rect", { width, height, rx: 6 }),
    label(6, y + radius, "note", title),
  );
  return figure(width, height, `Pointers: ${title}`, backdrop, arcs, nodes, rows);
}

/**
 * @param {Page} page
 * @param {number} id
 * @param {number} box
 * @param {number} x
 * @param {number} y
 * @param {number} r
 */
function drawNode(page, id, box, x, y, r) {
  const index = String(box + page.run.variables[id].lows[0]);
  return svg(
    "g",
    { class: "node", ...pressable(`node ${box}`, () => select(page, { kind: "cell", variable: id, box })) },
    svg("title", {}, index),
    svg("circle", { cx: x, cy: y, r }),
    r >= 7 && fitted({ x: x - r, y: y - r, width: 2 * r, height: 2 * r }, index),
  );
}

/**
 * Arrays with a cell per node, such as a rank, that the run goes on to change.
 * @param {Page} page
 * @param {number} id
 * @param {number} frame
 */
function companions({ run, memory }, id, frame) {
  const { lens, lows } = run.variables[id];
  const [first, last] = [memory.usedIn[id][0], memory.usedIn[id].at(-1) ?? 0];
  const moves = (/** @type {number} */ other) =>
    memory.changes[other].some((changes) =>
      changes.some((change) => change.side === "after" && change.frame >= first && change.frame <= last),
    );
  const alike = run.variables.flatMap((variable, other) =>
    other !== id && `${variable.lens} ${variable.lows}` === `${lens} ${lows}` && memory.usedIn[other][0] <= frame
      ? [other]
      : [],
  );
  return alike.filter(moves).slice(0, 2);
}
