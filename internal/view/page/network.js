// The network that carries the PRAM's reads and writes, and its packets cycle by cycle.

/** @import {Link, Move, Network, Packet, Page, Trip, View} from "page/types.js" */
import { caption, chip, figure, html, label, legend, row, svg, table, toolbar } from "page/dom.js";
import { select } from "page/frames.js";
import { Graph, linkKey } from "page/graph.js";
import { clamp, count, largest, number, upTo } from "page/numbers.js";
import { siteText } from "page/source.js";

const mostListed = 64;
const tableWidth = 320;

/** @type {Record<string, (reference: string) => string>} */
const purposes = {
  request: (reference) => `Requests for ${reference} travel to the nodes that own the cells.`,
  reply: (reference) => `The values of ${reference} travel back to the nodes that asked.`,
  write: (reference) => `New values for ${reference} travel to the nodes that own the cells.`,
};

/**
 * @param {Page} page
 * @returns {View | undefined}
 */
export function networkView(page) {
  return page.run.network && new NetworkView(page, page.run.network);
}

class NetworkView {
  id = "network";
  title = "Network";
  #position = 0;
  #wholeRun = true;

  /**
   * @param {Page} page
   * @param {Network} network
   */
  constructor(page, network) {
    this.page = page;
    this.network = network;
    this.moments = network.trips.flatMap((trip) => upTo(trip.cycles || 1).map((k) => ({ trip, cycle: k + 1 })));
    this.frameSeen = page.frame;
    this.track = {
      length: Math.max(1, this.moments.length),
      pace: 700,
      position: () => this.#position,
      seek: (/** @type {number} */ position) => this.#seek(position),
      label: () => this.#label(),
    };
    this.#position = Math.max(
      0,
      this.moments.findIndex(({ trip }) => trip.cycles > 0),
    );
  }

  /** The present trip and cycle. If another view has moved to another step, this one follows. */
  get moment() {
    if (this.frameSeen !== this.page.frame) {
      const { step } = this.page.run.frames[this.page.frame];
      this.#position = Math.max(
        0,
        this.moments.findIndex(({ trip }) => trip.step >= step),
      );
      this.frameSeen = this.page.frame;
    }
    return this.moments.at(this.#position);
  }

  /** @param {number} position */
  #seek(position) {
    const { page } = this;
    const frame = page.run.frames.findIndex(({ step }) => step === this.moments.at(position)?.trip.step);
    this.#position = position;
    this.frameSeen = page.frame = frame >= 0 ? frame : page.frame;
  }

  #label() {
    if (!this.moment) return "No trip";
    const { trip, cycle } = this.moment;
    return `Step ${number(trip.step)}, ${trip.kind}: ${trip.cycles ? `cycle ${cycle} of ${trip.cycles}` : "no cycles"}`;
  }

  lit() {
    const trip = this.moment?.trip;
    return trip ? [{ site: trip.site, text: count(trip.sent, "packet") }] : [];
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  draw(width, height) {
    const { moment, network } = this;
    const graph = new Graph(
      network,
      width > 720 && moment && network.shapes.length <= 256 ? width - tableWidth : width,
      Math.max(300, height - 140),
    );
    const load = this.#wholeRun || !moment ? (/** @type {Link} */ link) => link.load : loadOf(network, moment.trip);
    const packets = moment ? drawPackets(graph, moment.trip, moment.cycle) : [];
    const shapes = graph.shapes((vertex) => this.#inspect(vertex, load));
    const drawing = figure(graph.width, graph.height, network.name, graph.wires(), graph.links(load), shapes, packets);
    const shading = this.#shading(largest(network.links.map(load)));
    if (!moment) return [shading, drawing];
    const { trip, cycle } = moment;
    return [
      this.#chooser(trip),
      caption(
        purposes[trip.kind](siteText(this.page.run, trip.site)),
        trip.packets.length < trip.sent &&
          ` Of ${count(trip.sent, "packet")}, ${trip.packets.length} are drawn and count as this trip's load.`,
        legend({ "dot moving": "moves", dot: "queues" }),
      ),
      html("div", { class: "beside" }, drawing, listPackets(network, trip, cycle)),
      shading,
    ];
  }

  /** @param {number} most */
  #shading(most) {
    const option = (/** @type {string} */ text, /** @type {boolean} */ wholeRun) =>
      chip(text, this.#wholeRun === wholeRun, () => {
        this.#wholeRun = wholeRun;
        this.page.redraw();
      });
    const busiest = `The busiest carries ${count(most, "packet")}.`;
    return toolbar("Links are shaded by their load in", option("the run", true), option("this trip", false), busiest);
  }

  /** @param {Trip} present */
  #chooser(present) {
    const { trips } = this.network;
    const jump = (/** @type {Trip} */ trip) => () => {
      this.#seek(this.moments.findIndex((moment) => moment.trip === trip));
      this.page.redraw();
    };
    const ofStep = trips.filter((trip) => trip.step === present.step);
    const turns = ofStep.some((trip) => trip.turn !== present.turn);
    const options = ofStep.map((trip, k) => {
      const text = `${turns ? `turn ${trip.turn}: ` : ""}${trip.kind} ${siteText(this.page.run, trip.site)}`;
      return html("option", { value: k, selected: trip === present }, text);
    });
    const change = (/** @type {Event} */ { target }) =>
      target instanceof HTMLSelectElement && jump(ofStep[target.selectedIndex])();
    const earlier = trips.findLast((trip) => trip.step < present.step);
    const later = trips.find((trip) => trip.step > present.step);
    return toolbar(
      html("b", {}, `Step ${number(present.step)}`),
      `trip ${ofStep.indexOf(present) + 1} of ${ofStep.length}`,
      html("select", { "aria-label": "Trip", "data-key": "trip", change }, options),
      earlier && chip("Previous step", false, jump(trips.find((trip) => trip.step === earlier.step) ?? earlier)),
      later && chip("Next step", false, jump(later)),
    );
  }

  /**
   * @param {number} vertex
   * @param {(link: Link) => number} load
   */
  #inspect(vertex, load) {
    const { shapes, links } = this.network;
    const facts = links
      .filter(({ from, to }) => from === vertex || to === vertex)
      .map((link) => ({
        name: `${shapes[link.from].name} – ${shapes[link.to].name}`,
        value: count(load(link), "packet"),
      }));
    select(this.page, { kind: "facts", title: `The links of ${shapes[vertex].name}`, facts });
  }
}

/**
 * @param {Network} network
 * @param {Trip} trip
 */
function loadOf(network, trip) {
  const crossings = trip.packets.flatMap(({ moves }) => moves.filter((move) => !move.combined));
  const byLink = Map.groupBy(crossings, ({ from, to }) => linkKey(network, from, to));
  return (/** @type {Link} */ { from, to }) => byLink.get(linkKey(network, from, to))?.length ?? 0;
}

/**
 * The move that a packet makes in a cycle, or queues for.
 * @param {Packet} packet
 * @param {number} cycle
 * @returns {Move | undefined}
 */
function moveAt({ moves }, cycle) {
  return moves.find((move) => move.cycle - (move.waited ?? 0) <= cycle && cycle <= move.cycle);
}

/**
 * @param {Graph} graph
 * @param {Trip} trip
 * @param {number} cycle
 */
function drawPackets(graph, trip, cycle) {
  const size = clamp(graph.radius * 0.7, 3, 10);
  const moves = trip.packets.flatMap((packet) => moveAt(packet, cycle) ?? []).filter((move) => !move.combined);
  const along = (/** @type {Move} */ { from, to }, /** @type {string} */ distance) =>
    `offset-path: path("${graph.path(from, to)}"); offset-distance: ${distance}`;
  const points = `${size * 1.2},0 ${-size},${size} ${-size * 0.5},0 ${-size},${-size}`;
  const moving = moves
    .filter((move) => move.cycle === cycle)
    .map((move) => svg("g", { class: "packet moving", style: along(move, "66%") }, svg("polygon", { points })));
  const queues = Map.groupBy(
    moves.filter((move) => move.cycle > cycle),
    ({ from, to }) => `${from} ${to}`,
  );
  const waiting = [...queues.values()].map((queue) =>
    svg(
      "g",
      { class: "packet", style: `${along(queue[0], `${graph.radius + size}px`)}; offset-rotate: 0deg` },
      svg("circle", { r: size * 0.9 }),
      size > 6 && label(0, 0, "index middle", String(queue.length)),
    ),
  );
  return [...waiting, ...moving];
}

/**
 * @param {Network} network
 * @param {Trip} trip
 * @param {number} cycle
 */
function listPackets({ shapes }, trip, cycle) {
  const state = (/** @type {Packet} */ packet) => {
    const move = moveAt(packet, cycle);
    const [first, last] = [packet.moves.at(0), packet.moves.at(-1)];
    if (!first || !last) return "local";
    if (move?.combined || (cycle > last.cycle && last.combined)) return "combined";
    if (!move) return cycle > last.cycle ? "arrived" : first.combined && cycle < first.cycle ? "combined" : "waits";
    const [from, to] = [shapes[move.from].name, shapes[move.to].name];
    return html("b", {}, move.cycle > cycle ? `queues at ${from}` : `${from} → ${to}`);
  };
  const rows = trip.packets
    .slice(0, mostListed)
    .map((packet) => row([html("code", {}, packet.cell), String(packet.from), String(packet.to), state(packet)]));
  const rest = trip.packets.length - rows.length;
  const list = table(["Cell", "From", "To", "Now"], rows);
  return html("div", { id: "packets" }, list, rest > 0 && caption(`and ${number(rest)} more`));
}
