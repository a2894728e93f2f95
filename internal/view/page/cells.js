// Draws a variable as boxes that hold its values.

/** @import {Page, Point, Variable} from "page/types.js" */
import { caption, classes, label, pressable, svg } from "page/dom.js";
import { select } from "page/frames.js";
import { boxCount, cellName, indices, rowLength } from "page/memory.js";
import { clamp, largest, shorten } from "page/numbers.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Rect */

const letter = 9.1; // the width of a character at the full size of 15
const leastForText = 20;
const indexHeight = 16;

/** Where the boxes of a variable lie. Long rows wrap while that keeps their values readable. */
export class Grid {
  x = 0;
  y = 0;
  /** Whether arrows come from above, so that the indices had better stand below. */
  flipped = false;

  /**
   * @param {Page} page
   * @param {number} id
   * @param {number} room the most that it may be wide
   */
  constructor(page, id, room) {
    const variable = page.run.variables[id];
    const boxes = boxCount(variable);
    const letters = longestValue(page, id);
    this.id = id;
    this.variable = variable;
    this.columns = rowLength(variable);
    const least = Math.min(letters, 8) * 6.6 + 6;
    this.wrapped = variable.lens.length === 1 && boxes <= 128 && boxes * Math.max(least, leastForText) > room;
    if (this.wrapped) this.columns = 2 ** Math.floor(Math.log2(room / Math.max(least, leastForText)));
    this.rows = Math.ceil(boxes / this.columns);
    this.boxWidth = Math.min(
      room / this.columns,
      clamp(letters * letter + 12, variable.lens.length > 1 ? 28 : 48, 220),
    );
    this.boxHeight = this.rows > 1 ? clamp(220 / this.rows, 1, 28) : 32;
    this.gap = this.wrapped ? indexHeight : 0;
    this.width = this.columns * this.boxWidth;
    this.height = indexHeight + this.rows * (this.boxHeight + this.gap) - this.gap;
  }

  /**
   * @param {number} box
   * @returns {Rect}
   */
  rect(box) {
    const x = this.x + (box % this.columns) * this.boxWidth;
    const y = this.y + (this.flipped ? 0 : indexHeight) + Math.floor(box / this.columns) * (this.boxHeight + this.gap);
    return { x, y, width: this.boxWidth, height: this.boxHeight };
  }

  /** The name, and as many indices as fit. */
  labels() {
    const { variable } = this;
    const boxes = boxCount(variable);
    const matrix = variable.lens.length > 1 && variable.stride === 1;
    const index = (/** @type {number} */ box) =>
      indices(variable, box)
        .slice(matrix ? -1 : 0)
        .join(",");
    const name = label(
      this.x - 8,
      this.rect(0).y + (matrix ? -8 : this.boxHeight / 2),
      "name end",
      shorten(variable.name, 10),
    );
    if (variable.lens.length === 0 || boxes === 0) return [name];
    const labels = [name];
    const every = 2 ** Math.max(0, Math.ceil(Math.log2((index(boxes - 1).length * 7 + 8) / this.boxWidth)));
    for (let box = 0; box < (matrix ? this.columns : boxes); box += every) {
      const { x, y } = this.rect(box);
      labels.push(label(x + 2, this.flipped ? y + this.boxHeight + 9 : y - 7, "index", index(box)));
    }
    for (let row = 0; matrix && row < this.rows; row += Math.ceil(13 / this.boxHeight)) {
      const { x, y, height } = this.rect(row * this.columns);
      const leading = indices(variable, row * this.columns).slice(0, -1);
      labels.push(label(x - 6, y + height / 2, "index end", leading.join(",")));
    }
    return labels;
  }
}

/**
 * The most characters that a variable's values ever take, so that its boxes keep their size.
 * @param {Page} page
 * @param {number} id
 */
function longestValue(page, id) {
  return largest(page.memory.changes[id].map((changes) => largest(changes.map((change) => change.value.length))));
}

/**
 * Draws boxes. Those too small for their text are shaded by value, and so are the bands of a long array.
 * @param {Page} page
 * @param {number} id
 * @param {string[]} values all of the variable's
 * @param {number[]} boxes those to draw
 * @param {(box: number) => Rect} place
 * @param {(box: number) => Record<string, unknown>} styles
 */
export function drawBoxes(page, id, values, boxes, place, styles) {
  const variable = page.run.variables[id];
  const shade = shading(values);
  const { selection } = page;
  return boxes.map((box) => {
    const rect = place(box);
    const readable = rect.width >= leastForText && rect.height >= 13 && variable.stride === 1;
    const selected = selection?.kind === "cell" && selection.variable === id && selection.box === box;
    const attributes = {
      class: classes("cell", { ...styles(box), selected, shaded: !readable }),
      style: !readable && `--level: ${shade(box)}`,
      ...pressable(`cell ${id} ${box} ${Math.round(rect.y)}`, () => select(page, { kind: "cell", variable: id, box })),
      tabindex: readable && 0,
    };
    const title = svg("title", {}, `${cellName(variable, box)} = ${values[box]}`);
    return svg("g", attributes, title, svg("rect", rect), readable ? fitted(rect, values[box]) : underbar(rect));
  });
}

/**
 * Text in the middle of a rectangle, made smaller or shorter to fit.
 * @param {Rect} rect
 * @param {string} text
 */
export function fitted({ x, y, width, height }, text) {
  const size = clamp(((width - 5) / (text.length * letter)) * 15, 10, Math.min(15, height - 2));
  const shown = shorten(text, Math.floor(((width - 3) / letter) * (15 / size) + 0.01));
  return svg("text", { x: x + width / 2, y: y + height / 2, class: "middle", "font-size": size }, shown);
}

/**
 * Shows that a shaded box is read or written, without hiding its shade.
 * @param {Rect} rect
 */
function underbar({ x, y, width, height }) {
  const thickness = Math.min(height, 7);
  return svg("rect", { class: "underbar", x, y: y + height - thickness, width, height: thickness });
}

/**
 * Gives each value an opacity, by where it lies between the least and the largest.
 * @param {string[]} values
 */
function shading(values) {
  const numbers = values.map((value) => (value === "true" ? 1 : parseFloat(value.replace("(", "")) || 0));
  const [low, high] = [Math.min(...numbers), Math.max(...numbers)];
  return (/** @type {number} */ box) => (0.1 + (0.8 * (numbers[box] - low)) / (high - low || 1)).toFixed(2);
}

/**
 * @param {Rect} rect
 * @param {number} [across] from 0 at the left to 1 at the right
 * @returns {Point}
 */
export function top(rect, across = 0.5) {
  return { x: rect.x + rect.width * across, y: rect.y };
}

/**
 * @param {Rect} rect
 * @param {number} [across]
 * @returns {Point}
 */
export function bottom(rect, across = 0.5) {
  return { x: rect.x + rect.width * across, y: rect.y + rect.height };
}

/**
 * The room that the names of some variables need, left of their boxes.
 * @param {Variable[]} variables
 */
export function nameRoom(variables) {
  return clamp(largest(variables.map((variable) => variable.name.length)), 3, 10) * letter + 16;
}

/**
 * A drawing, followed by what its shades mean if it has any.
 * @param {Element} drawing
 */
export function withShadesExplained(drawing) {
  const text =
    "Cells too narrow for their values are shaded: the stronger the grey, the larger the value within its array.";
  return drawing.querySelector(".shaded") ? [drawing, caption(text)] : [drawing];
}
