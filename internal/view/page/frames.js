// What the views of PRAM steps have in common: their track, and the lines that they light.

/** @import {Frame, Mark, Page, Processor, Track} from "page/types.js" */
import { count, number } from "page/numbers.js";

/**
 * @param {Page} page
 * @returns {Track}
 */
export function stepTrack(page) {
  return {
    length: page.run.frames.length,
    pace: 900,
    position: () => page.frame,
    seek: (position) => (page.frame = position),
    label() {
      const frame = page.run.frames[page.frame];
      if (frame.final) return page.run.fault ? "At the fault" : "The end";
      if (frame.failed) return `${frameName(frame)} fails`;
      return `${frameName(frame)} of ${number(page.run.activity.steps)}`;
    },
  };
}

/** @param {Frame} frame */
export function frameName(frame) {
  if (frame.final) return "End";
  return frame.node < 0 ? `Step ${number(frame.step)}` : `A step of node ${frame.node}`;
}

/**
 * The statements of the present step, and the calls that wait for them.
 * @param {Page} page
 * @returns {Mark[]}
 */
export function running(page) {
  const frame = page.run.frames[page.frame];
  const statements = frame.running.map(({ site, processors }) => ({ site, text: count(processors, "processor") }));
  const calls = frame.processors.flatMap((processor) => processor.calls.map(({ site }) => ({ site, text: "" })));
  return [...statements, ...calls];
}

/**
 * The selected processor, if it is drawn in the present step.
 * @param {Page} page
 * @returns {Processor | undefined}
 */
export function selectedProcessor({ selection, run, frame }) {
  if (selection?.kind !== "processor") return undefined;
  const { processors } = run.frames[frame];
  return [processors[selection.index], ...processors].find((processor) => processor?.name === selection.name);
}

/**
 * Whether the page stands at the run's fault.
 * @param {Page} page
 */
export function atFault({ run, frame }) {
  return run.fault !== undefined && frame === run.frames.length - 1;
}

/**
 * @param {Page} page
 * @param {number} frame
 */
export function goTo(page, frame) {
  page.frame = frame;
  page.redraw();
}

/**
 * @param {Page} page
 * @param {Page["selection"]} selection
 */
export function select(page, selection) {
  page.selection = selection;
  page.redraw();
}
