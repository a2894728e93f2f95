// Axes, bars and heat maps.

import { html, label, svg } from "page/dom.js";
import { number, ticks } from "page/numbers.js";

/**
 * Numbers below a plot, each with a grid line.
 * @param {number} low
 * @param {number} high
 * @param {(value: number) => number} x
 * @param {number} top
 * @param {number} bottom
 * @param {number} [finest]
 */
export function xAxis(low, high, x, top, bottom, finest) {
  const room = Math.max(60, number(Math.ceil(high)).length * 9 + 24);
  return ticks(low, high, (x(high) - x(low)) / room, finest).flatMap((value) => [
    svg("path", { class: "grid", d: `M${x(value)},${top}V${bottom + 4}` }),
    label(x(value), bottom + 14, "index middle", number(value)),
  ]);
}

/**
 * Whole numbers left of a plot, each with a grid line.
 * @param {number} high
 * @param {(value: number) => number} y
 * @param {number} left
 * @param {number} right
 */
export function yAxis(high, y, left, right) {
  return ticks(0, high, 5, 1).flatMap((value) => [
    svg("path", { class: "grid", d: `M${left - 4},${y(value)}H${right}` }),
    label(left - 8, y(value), "index end", number(value)),
  ]);
}

/**
 * A bar in a table.
 * @param {number} fraction
 * @param {string} style
 */
export function bar(fraction, style) {
  return html("i", { class: `bar ${style}`, style: `width: ${100 * fraction}%` });
}

const shades = 12;

/**
 * A grid of shaded patches, with one path for each shade.
 * @param {string} levels in base64, a byte per patch, row by row
 * @param {number} columns
 * @param {import("page/cells.js").Rect} area
 * @param {string} style
 */
export function heatMap(levels, columns, area, style) {
  const bytes = atob(levels);
  const paths = Array.from({ length: shades + 1 }, () => "");
  for (let k = 0; k < bytes.length; k++) {
    paths[Math.ceil((bytes.charCodeAt(k) * shades) / 255)] += `M${k % columns},${Math.floor(k / columns)}h1v1h-1z`;
  }
  const patches = paths.slice(1).map((d, shade) => svg("path", { d, opacity: 0.22 + (0.78 * shade) / (shades - 1) }));
  const scaled = { viewBox: `0 0 ${columns} ${bytes.length / columns}`, preserveAspectRatio: "none" };
  return [
    svg("rect", { class: "frame", ...area }),
    svg("svg", { class: `heat ${style}`, ...area, ...scaled }, patches),
  ];
}
