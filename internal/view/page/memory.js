// Looks up what the recording says each cell held. A box is a drawn cell: in a long array, it
// stands for `stride` cells and shows the first.

/** @import {Frame, Recording, Variable} from "page/types.js" */

/** @typedef {"before" | "after"} Side of a frame's writes */
/** @typedef {{frame: number, side: Side, value: string}} Change */

export class Memory {
  /** @param {Recording} run */
  constructor(run) {
    this.run = run;
    /** @type {Change[][][]} by variable and box, oldest first */
    this.changes = run.variables.map((variable) => Array.from({ length: boxCount(variable) }, () => []));
    /** @type {number[][]} the frames that use each variable */
    this.usedIn = run.variables.map(() => []);
    run.frames.forEach((frame, index) => this.#add(frame, index));
  }

  /**
   * @param {Frame} frame
   * @param {number} index
   */
  #add(frame, index) {
    for (const use of frame.uses) {
      this.usedIn[use.variable].push(index);
      for (const side of /** @type {Side[]} */ (["before", "after"])) {
        for (const [box, value] of Object.entries(use[side])) {
          this.changes[use.variable][Number(box)].push({ frame: index, side, value });
        }
      }
    }
  }

  /**
   * @param {number} variable
   * @param {number} frame
   * @param {Side} side
   */
  values(variable, frame, side) {
    const happened = (/** @type {Change} */ change) =>
      change.frame < frame || (change.frame === frame && (change.side === "before" || side === "after"));
    return this.changes[variable].map((changes) => changes.findLast(happened)?.value ?? "");
  }

  /**
   * The variables that a frame leaves alone, and that nothing unrecorded can have changed.
   * @param {number} index
   */
  resting(index) {
    const { frames, variables, timeline } = this.run;
    const gap = frames.findLastIndex((frame, k) => k <= index && frame.afterGap);
    return variables.flatMap((variable, id) => {
      const last = this.usedIn[id].findLast((frame) => frame <= index) ?? index;
      const next = this.usedIn[id].find((frame) => frame > index);
      const use = next === undefined ? undefined : frames[next].uses.find((each) => each.variable === id);
      const unbroken = last >= gap && !timeline;
      const known = (variable.global && unbroken) || (use && Object.keys(use.before).length === 0);
      return last < index && known ? [id] : [];
    });
  }
}

/** @param {Variable} variable */
export function boxCount(variable) {
  return Math.ceil(variable.cells / variable.stride);
}

/**
 * The number of boxes in a row of a variable.
 * @param {Variable} variable
 */
export function rowLength(variable) {
  return Math.max(1, variable.stride > 1 ? boxCount(variable) : (variable.lens.at(-1) ?? 1));
}

/**
 * @param {Variable} variable
 * @param {number} box
 */
export function indices(variable, box) {
  let rest = box * variable.stride;
  const found = variable.lens.map(() => 0);
  for (let dim = found.length - 1; dim >= 0; dim--) {
    found[dim] = variable.lows[dim] + (rest % variable.lens[dim]);
    rest = Math.floor(rest / variable.lens[dim]);
  }
  return found;
}

/**
 * @param {Variable} variable
 * @param {number} box
 */
export function cellName(variable, box) {
  return variable.lens.length ? `${variable.name}[${indices(variable, box).join(", ")}]` : variable.name;
}
