// Puts the page together, and redraws it whenever the reader changes something.

/** @import {Page, Recording, View} from "page/types.js" */
import { costView } from "page/cost.js";
import { html } from "page/dom.js";
import { atFault, select } from "page/frames.js";
import { drawFault, drawHeader, drawOmissions, switchTheme } from "page/header.js";
import { heatView } from "page/heat.js";
import { inspect } from "page/inspector.js";
import { Memory } from "page/memory.js";
import { networkView } from "page/network.js";
import { Player } from "page/player.js";
import { pointersView } from "page/pointers.js";
import { Source } from "page/source.js";
import { stackView } from "page/stack.js";
import { stepView } from "page/step.js";
import { timelineView } from "page/timeline.js";

/** @type {Recording} */
const run = JSON.parse(document.getElementById("recording")?.textContent ?? "");
/** @type {Page} */
const page = { run, memory: new Memory(run), frame: run.fault ? run.frames.length - 1 : 0, redraw };

const views = [timelineView, stepView, stackView, pointersView, networkView, costView, heatView].flatMap(
  (create) => create(page) ?? [],
);
let view = run.frames[page.frame].failed ? (views.find(({ id }) => id === "step") ?? views[0]) : views[0];

const source = new Source(run);
const player = new Player(() => view.track, redraw);
const inspector = html("aside", { id: "inspector" });
const stage = html("div", { id: "stage", role: "tabpanel", tabindex: 0 });
const fault = run.fault && drawFault(run, run.fault);
const tabs = views.map((each, k) =>
  html("button", { id: `tab-${each.id}`, role: "tab", title: `Key ${k + 1}`, click: () => open(each) }, each.title),
);

/** @param {View} next */
function open(next) {
  player.pause();
  view = next;
  stage.scrollTop = 0;
  redraw();
}

function redraw() {
  const focused = document.activeElement?.getAttribute("data-key");
  const faulty = view.id === "timeline" ? !!fault && view.track.position() === view.track.length - 1 : atFault(page);
  tabs.forEach((tab, k) => tab.setAttribute("aria-selected", String(views[k] === view)));
  fault?.toggleAttribute("hidden", !faulty);
  inspector.replaceChildren(...inspect(page));
  source.light(faulty && run.fault ? run.fault.places : view.lit(), faulty);
  drawStage();
  player.refresh();
  const again = [...document.querySelectorAll("[data-key]")].find((each) => each.getAttribute("data-key") === focused);
  if (again instanceof HTMLElement || again instanceof SVGElement) again.focus({ preventScroll: true });
}

function drawStage() {
  const unit = parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
  const parts = view.draw(Math.max(480, stage.clientWidth / unit - 34), stage.clientHeight / unit);
  if (parts[0] !== stage.firstChild) stage.replaceChildren(...parts);
  stage.querySelector(".band.current")?.scrollIntoView({ block: "nearest" });
}

/** @param {KeyboardEvent} event */
function press(event) {
  const pressesButton =
    event.key === " " && event.target instanceof HTMLButtonElement && event.target.closest("footer");
  if (event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLSelectElement || pressesButton)
    return;
  /** @type {Record<string, (() => void) | undefined>} */
  const keys = {
    ...player.keys,
    ...Object.fromEntries(views.map((each, k) => [k + 1, () => open(each)])),
    Escape: () => select(page, undefined),
    t: switchTheme,
  };
  const action = keys[event.key] ?? keys[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
}

/** Obeys an address that ends like #view=stack&step=5. */
function followLink() {
  const wishes = new URLSearchParams(location.hash.slice(1));
  const frame = run.frames.findIndex(({ step }) => String(step) === wishes.get("step"));
  if (frame >= 0) page.frame = frame;
  open(views.find(({ id }) => id === wishes.get("view")) ?? view);
}

document.title = `${run.title} · pram`;
document.body.replaceChildren(
  drawHeader(run),
  html("div", { id: "side" }, source.element, inspector),
  html("main", {}, html("nav", { role: "tablist" }, tabs), drawOmissions(run), fault, stage),
  player.element,
);
addEventListener("keydown", press);
addEventListener("resize", redraw);
addEventListener("hashchange", followLink);
followLink();
