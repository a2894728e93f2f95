// Arrows between points of a figure.

/** @import {Point} from "page/types.js" */
import { svg } from "page/dom.js";

/**
 * @param {Point} from
 * @param {Point} bend1
 * @param {Point} bend2
 * @param {Point} to
 * @param {string} style
 * @param {number} [head] the length of the head
 */
function curve(from, bend1, bend2, to, style, head = 9) {
  const distance = Math.hypot(to.x - bend2.x, to.y - bend2.y) || 1;
  const [dx, dy] = [((to.x - bend2.x) / distance) * head, ((to.y - bend2.y) / distance) * head];
  const [x, y] = [to.x - dx, to.y - dy];
  const d = `M${from.x},${from.y} C${bend1.x},${bend1.y} ${bend2.x},${bend2.y} ${x},${y}`;
  const points = `${to.x},${to.y} ${x - dy * 0.45},${y + dx * 0.45} ${x + dy * 0.45},${y - dx * 0.45}`;
  return svg("g", { class: `arrow ${style}` }, svg("path", { d }), svg("polygon", { points }));
}

/**
 * @param {Point} from
 * @param {Point} to
 * @param {string} style
 * @param {number} [head]
 */
export function straight(from, to, style, head) {
  return curve(from, from, from, to, style, head);
}

/**
 * An arrow that leaves and arrives downwards.
 * @param {Point} from
 * @param {Point} to
 * @param {string} style
 * @param {number} [head]
 */
export function falling(from, to, style, head) {
  const pull = Math.min(36, (to.y - from.y) / 2);
  return curve(from, { x: from.x, y: from.y + pull / 2 }, { x: to.x, y: to.y - pull }, to, style, head);
}

/**
 * An arc above two points of one line; a loop if they are close.
 * @param {Point} from
 * @param {Point} to
 * @param {number} height
 * @param {string} style
 */
export function arc(from, to, height, style) {
  const lean = Math.abs(to.x - from.x) < 12 ? Math.sign(from.x - to.x) * 12 : (to.x - from.x) / 5;
  const y = from.y - (height * 4) / 3;
  return curve(from, { x: from.x + lean, y }, { x: to.x - lean, y }, to, style, 8);
}
