// Arranges the recorded writes as layers, each linked to the layers that its values were read from.

/** @import {Page, Processor, Touch} from "page/types.js" */
/** @import {Side} from "page/memory.js" */
import { rowLength } from "page/memory.js";

/**
 * One row of a variable, as some frame found it or left it.
 * @typedef {object} Layer
 * @property {number} variable
 * @property {number} row
 * @property {number} frame
 * @property {Side} side
 * @property {Set<number>} written boxes
 */

/** @typedef {{from: Layer, source: number, to: Layer, target: number}} Edge between two boxes */

export class Dataflow {
  /** @type {Layer[]} */
  layers = [];
  /** @type {Edge[]} */
  edges = [];
  /** @type {Map<string, Layer>} the newest layer of each row */
  #newest = new Map();
  /** @type {Map<string, {layer: Layer, box: number}[]>} what each processor has read since it last wrote */
  #held = new Map();

  /**
   * @param {Page} page
   * @param {(variable: number) => boolean} wanted
   */
  constructor(page, wanted) {
    this.page = page;
    this.wanted = (/** @type {number} */ variable) => variable >= 0 && wanted(variable);
  }

  /** @param {number} index of the next frame */
  add(index) {
    const frame = this.page.run.frames[index];
    if (frame.final || frame.failed) return;
    // A row that changed between frames starts afresh.
    for (const use of frame.uses)
      Object.keys(use.before).forEach((box) => this.#newest.delete(this.#key(use.variable, Number(box))));
    const sources = frame.processors.map((processor) => this.#sources(processor, index));
    frame.processors.forEach((processor, k) => {
      for (const touch of this.#touches(processor, true)) {
        const to = this.#layer(touch.variable, touch.box, index, "after");
        this.edges.push(...sources[k].map(({ layer, box }) => ({ from: layer, source: box, to, target: touch.box })));
      }
    });
    for (const use of frame.uses.filter(({ variable }) => this.wanted(variable))) {
      for (const box of use.written) this.#layer(use.variable, box, index, "after").written.add(box);
    }
  }

  /**
   * What a processor's write draws on: this step's reads, or else those that it kept in its own variables.
   * @param {Processor} processor
   * @param {number} index
   */
  #sources(processor, index) {
    const reads = this.#touches(processor, false).map(({ variable, box }) => ({
      layer: this.#layer(variable, box, index, "before"),
      box,
    }));
    const held = this.#held.get(processor.name) ?? [];
    const writes = processor.touches.some((touch) => touch.write);
    this.#held.set(processor.name, writes ? [] : [...held, ...reads].slice(-4));
    return reads.length ? reads : held;
  }

  /**
   * @param {Processor} processor
   * @param {boolean} write
   * @returns {Touch[]}
   */
  #touches(processor, write) {
    return processor.touches.filter((touch) => !!touch.write === write && this.wanted(touch.variable));
  }

  /**
   * Names the row that holds a box.
   * @param {number} variable
   * @param {number} box
   */
  #key(variable, box) {
    return `${variable} ${Math.floor(box / rowLength(this.page.run.variables[variable]))}`;
  }

  /**
   * The layer that holds a box: for a read the newest, and for a write this frame's.
   * @param {number} variable
   * @param {number} box
   * @param {number} frame
   * @param {Side} side
   */
  #layer(variable, box, frame, side) {
    const row = Math.floor(box / rowLength(this.page.run.variables[variable]));
    const key = this.#key(variable, box);
    const previous = this.#newest.get(key);
    if (previous && (side === "before" || (previous.frame === frame && previous.side === side))) return previous;
    const layer = { variable, row, frame, side, written: new Set() };
    this.#newest.set(key, layer);
    this.layers.push(layer);
    return layer;
  }
}
