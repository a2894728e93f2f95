// Draws a network: its nodes and switches, and its links shaded by load.

/** @import {Link, Network} from "page/types.js" */
import { fitted } from "page/cells.js";
import { classes, pressable, svg } from "page/dom.js";
import { clamp, count, largest } from "page/numbers.js";

/** A network, scaled to fit some room. */
export class Graph {
  /**
   * @param {Network} network
   * @param {number} width
   * @param {number} height
   */
  constructor(network, width, height) {
    this.network = network;
    this.scale = Math.min(width / network.width, height / network.height, 1.5);
    this.width = network.width * this.scale;
    this.height = network.height * this.scale;
    this.radius = Math.min(network.radius * this.scale, 18);
    this.linkAt = new Map(network.links.map((link) => [linkKey(network, link.from, link.to), link]));
  }

  /** @param {number[][]} points */
  #line(points) {
    return `M${points.map((point) => point.map((value) => (value * this.scale).toFixed(1))).join("L")}`;
  }

  /**
   * The way of a packet over one link.
   * @param {number} from
   * @param {number} to
   */
  path(from, to) {
    const link = this.linkAt.get(linkKey(this.network, from, to));
    return link ? this.#line(link.from === from ? link.points : link.points.toReversed()) : "";
  }

  wires() {
    return this.network.wires.map(({ points, failed }) =>
      svg(
        "path",
        { class: classes("wire", { failed, thin: this.network.wires.length > 1000 }), d: this.#line(points) },
        failed && svg("title", {}, "failed"),
      ),
    );
  }

  /**
   * The busier a link, the stronger its colour and the wider it is.
   * @param {(link: Link) => number} load
   */
  links(load) {
    const { shapes, oneWay } = this.network;
    const links = this.network.links.filter((link) => load(link) > 0).sort((a, b) => load(a) - load(b));
    const most = largest(links.map(load));
    const widest = clamp(this.radius * 0.5, 2, links.length > 3 * shapes.length ? 4 : 9);
    const thinnest = links.length > 1000 ? 0.15 : 1;
    return links.map((link) => {
      const share = load(link) / most;
      const look = { style: `--level: ${15 + 85 * share}%`, "stroke-width": thinnest + share * (widest - thinnest) };
      const ends = `${shapes[link.from].name} ${oneWay ? "→" : "↔"} ${shapes[link.to].name}`;
      const title = svg("title", {}, `${ends}: ${count(load(link), "packet")}`);
      return svg("path", { class: "link", d: this.#line(link.points), ...look }, title);
    });
  }

  /** @param {(vertex: number) => void} press */
  shapes(press) {
    return this.network.shapes.map((shape, k) => {
      const [width, height] = [shape.width, shape.height].map((side) => side * this.scale || 2 * this.radius);
      const box = { x: shape.x * this.scale - width / 2, y: shape.y * this.scale - height / 2, width, height };
      const readable = height >= 13 && width >= shape.name.length * 6.1 + 4;
      return svg(
        "g",
        { class: "node", ...pressable(`shape ${k}`, () => press(shape.vertex)), tabindex: readable && 0 },
        svg("title", {}, shape.name),
        svg("rect", { ...box, rx: shape.width ? 3 : this.radius }),
        readable && fitted(box, shape.name),
      );
    });
  }
}

/**
 * Names a link. Where packets go both ways, the two directions are one link.
 * @param {Network} network
 * @param {number} from
 * @param {number} to
 */
export function linkKey({ oneWay }, from, to) {
  return oneWay || from < to ? `${from} ${to}` : `${to} ${from}`;
}
