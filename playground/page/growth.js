// The Growth tab: a small plot of each cost as the size grows, under the sweep's verdict on it.

/** @import {Curve, Growth} from "./types.js" */
import { html, notes, number, svg, ticks } from "./parts.js";

const [width, height, left, right, above, below] = [340, 190, 46, 16, 10, 26];
const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

/**
 * @param {Growth | undefined} soFar
 * @param {Growth} one with a single point in each curve
 */
export function addPoint(soFar, one) {
  soFar?.curves.forEach(({ points }, k) => points.push(...one.curves[k].points));
  return soFar ?? one;
}

/** @param {Growth} growth */
export function drawGrowth({ along, curves, notes: remarks }) {
  const all = curves.filter(({ points }) => points.some(([, cost]) => cost > 0));
  const heading = html(
    "tr",
    {},
    [along, ...all.map(({ metric }) => metric)].map((name) => html("th", {}, name)),
  );
  const rows = (all[0]?.points ?? []).map(([size], k) =>
    html(
      "tr",
      {},
      [size, ...all.map(({ points }) => points[k][1])].map((x) => html("td", {}, number(x))),
    ),
  );
  return [
    html(
      "div",
      { class: "plots" },
      all.map((curve) => drawCurve(curve, along)),
    ),
    ...notes(all.length > 0 ? remarks : ["This program takes no steps, so there is nothing to plot."]),
    html("details", {}, html("summary", {}, "The numbers"), html("table", { class: "numbers" }, heading, rows)),
  ];
}

/**
 * @param {Curve} curve
 * @param {string} along
 */
function drawCurve({ metric, points, verdict, sure }, along) {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  const x = scale(xs, left, width - right, xs[0] > 0 && Math.max(...xs) >= 16 * xs[0]);
  const y = scale(ys, height - below, above, Math.min(...ys) > 0 && Math.max(...ys) >= 16 * Math.min(...ys));
  const grid = y.marks.flatMap((value) => [
    svg("path", { class: "grid", d: `M${left},${y.at(value)}H${width - right}` }),
    svg("text", { x: left - 6, y: y.at(value) + 4, "text-anchor": "end" }, compact.format(value)),
  ]);
  const sizes = x.marks.map((value) =>
    svg("text", { x: x.at(value), y: height - 8, "text-anchor": "middle" }, compact.format(value)),
  );
  const dots = points.map(([size, cost]) =>
    svg(
      "circle",
      { cx: x.at(size), cy: y.at(cost), r: 3 },
      svg("title", {}, `${along} = ${number(size)}: ${number(cost)}`),
    ),
  );
  const line = svg("polyline", { points: points.map(([size, cost]) => `${x.at(size)},${y.at(cost)}`).join(" ") });
  const scales = x.logarithmic && y.logarithmic ? "both axes" : x.logarithmic ? along : y.logarithmic && metric;
  return html(
    "figure",
    {},
    html(
      "figcaption",
      {},
      html("b", {}, metric),
      html("span", { class: sure ? "verdict" : "unsure" }, sure ? `Θ(${verdict})` : verdict),
    ),
    svg(
      "svg",
      { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${metric} over ${along}` },
      grid,
      sizes,
      line,
      dots,
    ),
    html("small", {}, `over ${along}`, scales && `, with ${scales} on a log scale`),
  );
}

/**
 * @param {number[]} values
 * @param {number} from
 * @param {number} to
 * @param {boolean} logarithmic
 */
function scale(values, from, to, logarithmic) {
  const bend = logarithmic ? Math.log10 : (/** @type {number} */ x) => x;
  const [low, most] = [bend(Math.min(...values, logarithmic ? Infinity : 0)), bend(Math.max(...values))];
  const high = most > low ? most : low + 1;
  const at = (/** @type {number} */ value) => from + ((to - from) * (bend(value) - low)) / (high - low);
  const marks = logarithmic
    ? ticks(low, high, 7, 1).map((power) => 10 ** power)
    : ticks(low, high, 5, high > 1 ? 1 : 0);
  // Less than a power of ten or two is better marked at its ends.
  return { at, logarithmic, marks: marks.length > 1 ? marks : [Math.min(...values), Math.max(...values)] };
}
