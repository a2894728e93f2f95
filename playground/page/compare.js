// The Compare tab: the same run on every model and every network.

/** @import {Compared, Row, Table} from "./types.js" */
import { html, withCode } from "./parts.js";

/**
 * @param {Compared} compared
 * @param {(settings: Record<string, string>) => void} choose
 */
export function drawComparison({ models, networks, under }, choose) {
  const onNetwork = (/** @type {Row} */ { Name, Figures }) =>
    choose({ model: under, machine: Name, procs: Figures?.[0].replaceAll(",", "") ?? "", fail: "" });
  return [
    html(
      "div",
      { class: "comparisons" },
      !!models.Rows &&
        html(
          "section",
          {},
          html("h2", {}, "Models"),
          drawTable(models, false, ({ Name }) => choose({ model: Name })),
        ),
      !!networks.Rows &&
        html(
          "section",
          {},
          html("h2", {}, "Networks ", html("small", {}, `under ${under}`)),
          drawTable(networks, true, onNetwork),
        ),
    ),
  ];
}

/**
 * @param {Table} table
 * @param {boolean} bars in place of outcomes
 * @param {(row: Row) => void} choose
 */
function drawTable({ Headings, Rows }, bars, choose) {
  const most = Math.max(1, ...(Rows ?? []).map(({ Cost }) => Cost));
  const rows = (Rows ?? []).map((row, k) => {
    const name = html("button", { class: "link", title: "Run with this", click: () => choose(row) }, row.Name);
    if (!row.Figures) {
      const fault = html("td", { class: "refused", colspan: Headings.length }, "✕ ", withCode(row.Outcome));
      return html("tr", {}, html("th", {}, name), fault);
    }
    // Two outcomes that are shortened alike may still differ.
    const repeated = row.Outcome.includes("...")
      ? html("div", { title: row.Outcome }, row.Outcome)
      : html("small", {}, "as above");
    const outcome = row.Outcome && row.Outcome === Rows?.[k - 1]?.Outcome ? repeated : row.Outcome || "runs";
    const last = bars ? html("i", { class: "bar", style: `width: ${(100 * row.Cost) / most}%` }) : outcome;
    const figures = row.Figures.map((figure) => html("td", {}, figure));
    return html("tr", {}, html("th", {}, name), figures, html("td", { class: "outcome" }, last));
  });
  const headings = [...Headings, bars ? "" : "outcome"].map((text) => html("th", {}, text));
  return html("table", { class: "comparison" }, html("thead", {}, html("tr", {}, headings)), html("tbody", {}, rows));
}
