// The buttons, slider and keys that move along a track.

/** @import {Track} from "page/types.js" */
import { html, svg } from "page/dom.js";
import { clamp } from "page/numbers.js";

const speeds = [0.5, 1, 2, 4, 16];
const icons = {
  first: "M3 3h2v10H3zM13 3v10L6 8z",
  back: "M10.5 2.5 5 8l5.5 5.5L12 12 8 8l4-4z",
  play: "M4 2v12l10-6z",
  pause: "M3.5 2h3v12h-3zM9.5 2h3v12h-3z",
  forward: "M5.5 2.5 11 8l-5.5 5.5L4 12l4-4-4-4z",
  last: "M11 3h2v10h-2zM3 3v10l7-5z",
};

export class Player {
  /** @type {number | undefined} */
  #timer;
  #icon = svg("path");
  #label = html("output", { id: "position" });
  #slider = html("input", { type: "range", min: 0, "aria-label": "Position" });
  #speed = html(
    "select",
    { "aria-label": "Speed" },
    speeds.map((speed) => html("option", { value: speed, selected: speed === 1 }, `${speed}×`)),
  );

  /**
   * @param {() => Track} track the present view's
   * @param {() => void} redraw
   */
  constructor(track, redraw) {
    this.track = track;
    this.redraw = redraw;
    this.#slider.addEventListener("input", () => this.#jump(this.#slider.valueAsNumber));
    /** @type {Record<string, () => void>} */
    this.keys = {
      Home: () => this.#jump(0),
      End: () => this.#jump(Infinity),
      ArrowLeft: () => this.#move(-1),
      ArrowRight: () => this.#move(1),
      PageUp: () => this.#move(-1),
      PageDown: () => this.#move(1),
      " ": () => this.#toggle(),
    };
    this.element = html(
      "footer",
      {},
      button("first", "To the start (Home)", svg("path", { d: icons.first }), this.keys.Home),
      button("back", "Back (←)", svg("path", { d: icons.back }), this.keys.ArrowLeft),
      button("play", "Play or pause (Space)", this.#icon, this.keys[" "]),
      button("forward", "Forward (→)", svg("path", { d: icons.forward }), this.keys.ArrowRight),
      button("last", "To the end (End)", svg("path", { d: icons.last }), this.keys.End),
      this.#slider,
      this.#label,
      this.#speed,
    );
  }

  /** Shows where the track stands. */
  refresh() {
    const track = this.track();
    this.#slider.max = String(track.length - 1);
    this.#slider.value = String(track.position());
    this.#slider.setAttribute("aria-valuetext", track.label());
    this.#label.textContent = track.label();
    this.#icon.setAttribute("d", this.#timer === undefined ? icons.play : icons.pause);
    document.body.style.setProperty("--beat", `${0.85 * this.#beat()}ms`);
  }

  pause() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #beat() {
    return this.track().pace / Number(this.#speed.value);
  }

  #atEnd() {
    return this.track().position() >= this.track().length - 1;
  }

  /** @param {number} position */
  #jump(position) {
    this.pause();
    this.track().seek(clamp(position, 0, this.track().length - 1));
    this.redraw();
  }

  /** @param {number} by */
  #move(by) {
    this.#jump(this.track().position() + by);
  }

  #toggle() {
    if (this.#timer !== undefined) this.#move(0);
    else this.#play(this.#atEnd() ? 0 : this.track().position() + 1);
  }

  /** @param {number} position */
  #play(position) {
    this.pause();
    this.track().seek(Math.min(position, this.track().length - 1));
    if (!this.#atEnd()) this.#timer = setTimeout(() => this.#play(this.track().position() + 1), this.#beat());
    this.redraw();
  }
}

/**
 * @param {string} id
 * @param {string} title
 * @param {Element} icon
 * @param {() => void} click
 */
function button(id, title, icon, click) {
  return html("button", { id, title, "aria-label": title, click }, svg("svg", { viewBox: "0 0 16 16" }, icon));
}
