// Which parts of each array were read and written, and when, over the whole run.

/** @import {Heat, Levels, Page, View} from "page/types.js" */
import { heatMap } from "page/chart.js";
import { caption, figure, html, label, svg } from "page/dom.js";
import { running, stepTrack } from "page/frames.js";
import { clamp, count, number } from "page/numbers.js";

/**
 * @param {Page} page
 * @returns {View | undefined}
 */
export function heatView(page) {
  if (page.run.heat.length === 0) return undefined;
  const explanation = "Cells go across and time goes down. The stronger the colour, the more accesses.";
  return {
    id: "heat",
    title: "Heat maps",
    track: stepTrack(page),
    lit: () => running(page),
    draw: (width) => [
      caption(explanation),
      ...page.run.heat.flatMap((heat) => [html("h2", {}, heat.name), drawHeat(page, heat, width)]),
    ],
  };
}

/**
 * @param {Page} page
 * @param {Heat} heat
 * @param {number} width
 */
function drawHeat(page, heat, width) {
  const { steps } = heat;
  const rows = Math.ceil(steps / heat.stride);
  const left = `step ${number(steps)}`.length * 7.5 + 12;
  const area = { y: 24, width: (width - left - 32) / 2, height: clamp(rows * 12, 48, 220) };
  const base = area.y + area.height;
  const half = (/** @type {Levels} */ { total, most, levels }, /** @type {string} */ noun, /** @type {number} */ x) => [
    label(x, 10, "note", count(total, noun) + (most > 1 ? `, up to ${number(most)} in a patch` : "")),
    ...heatMap(levels, heat.bands, { ...area, x }, noun),
    label(x, base + 12, "index", "first cell"),
    label(x + area.width, base + 12, "index end", `last of ${number(heat.cells)}`),
  ];
  const { step, final } = page.run.frames[page.frame];
  const y = area.y + Math.min(1, (step - 0.5) / heat.stride / rows) * area.height;
  return figure(
    width,
    base + 24,
    `Accesses to ${heat.name}`,
    half(heat.reads, "read", left),
    half(heat.writes, "write", left + area.width + 24),
    label(left - 8, area.y + 6, "index end", "step 1"),
    label(left - 8, base - 6, "index end", `step ${number(steps)}`),
    !final && step <= steps && svg("path", { class: "cursor", d: `M${left - 4},${y}H${width}` }),
  );
}
