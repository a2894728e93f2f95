// Where the cost went: over time, and over the lines of the program.

/** @import {LineCost, Page, View} from "page/types.js" */
import { bar, xAxis, yAxis } from "page/chart.js";
import { caption, figure, html, label, row, svg, table } from "page/dom.js";
import { goTo, running, stepTrack } from "page/frames.js";
import { count, largest, number } from "page/numbers.js";
import { lineName } from "page/source.js";

/**
 * @param {Page} page
 * @returns {View | undefined}
 */
export function costView(page) {
  const { activity, lines } = page.run;
  if (activity.steps === 0 && lines.length === 0) return undefined;
  const merged = ` Each bar is the mean of ${count(activity.stride, "step")}, and its pale part their peak.`;
  const explanation = `The width is the number of steps, and the area the work.${activity.stride > 1 ? merged : ""}`;
  return {
    id: "cost",
    title: "Cost",
    track: stepTrack(page),
    lit: () => running(page),
    draw: (width) => [
      ...(activity.steps
        ? [
            html("h2", {}, `Active processors per step${page.run.timeline ? ", outside spmd blocks" : ""}`),
            caption(explanation),
            drawActivity(page, width),
          ]
        : []),
      html("h2", {}, "Cost per line"),
      drawLines(page),
    ],
  };
}

/**
 * @param {Page} page
 * @param {number} width
 */
function drawActivity(page, width) {
  const { steps, stride, peak, work } = page.run.activity;
  const most = largest(peak, 1);
  const [left, base] = [number(most).length * 8 + 16, 190];
  const right = Math.min(width - 40, left + steps * 80);
  const x = (/** @type {number} */ step) => left + ((step - 0.5) / steps) * (right - left);
  const y = (/** @type {number} */ processors) => base - (processors / most) * (base - 12);
  const bars = peak.map((highest, k) => {
    const [first, last] = [k * stride + 1, Math.min(steps, (k + 1) * stride)];
    const slot = x(last + 0.5) - x(first - 0.5);
    const column = (/** @type {number} */ processors, /** @type {string} */ style) => {
      const height = Math.max(1, base - y(processors));
      return svg("rect", {
        class: style,
        x: x(first - 0.5),
        y: base - height,
        width: slot > 6 ? slot - 1.5 : slot,
        height,
      });
    };
    const frame = page.run.frames.findIndex((each) => !each.final && each.step >= first && each.step <= last);
    const title = stride > 1 ? `Steps ${number(first)} to ${number(last)}: up to` : `Step ${number(first)}:`;
    return svg(
      "g",
      { class: "column", click: frame >= 0 && (() => goTo(page, frame)) },
      svg("title", {}, `${title} ${count(highest, "processor")}`),
      column(highest, "peak"),
      column(work[k] / (last - first + 1), "mean"),
    );
  });
  const { step, final, failed } = page.run.frames[page.frame];
  const cursor = !final && !failed && svg("path", { class: "cursor", d: `M${x(step)},4V${base}` });
  const axes = [...yAxis(most, y, left, right), ...xAxis(1, steps, x, base, base, 1)];
  const title = label((left + right) / 2, base + 32, "note middle", "step");
  return figure(width, base + 44, "Active processors per step", axes, bars, cursor, title);
}

/** @param {Page} page */
function drawLines({ run }) {
  /** @type {("steps" | "work" | "reads" | "writes")[]} */
  const measures = ["steps", "work", "reads", "writes"];
  const styles = { steps: "neutral", work: "neutral", reads: "read", writes: "write" };
  const most = measures.map((measure) =>
    largest(
      run.lines.map((line) => line[measure]),
      1,
    ),
  );
  const drawLine = (/** @type {LineCost} */ line) =>
    row([
      lineName(run, line),
      html("code", {}, run.files[line.file].lines[line.line - 1]?.trim()),
      ...measures.map((measure, k) =>
        html("span", { class: "measure" }, bar(line[measure] / most[k], styles[measure]), number(line[measure])),
      ),
    ]);
  return html("div", { id: "lines" }, table(["", "", "Steps", "Work", "Reads", "Writes"], run.lines.map(drawLine)));
}
