// One step: the cells that it reads, above the processors, above the cells that it writes.

/** @import {Frame, Page, Processor, Touch, View} from "page/types.js" */
/** @import {Rect} from "page/cells.js" */
/** @import {Side} from "page/memory.js" */
import { falling } from "page/arrows.js";
import { Grid, bottom, drawBoxes, fitted, nameRoom, top, withShadesExplained } from "page/cells.js";
import { caption, classes, figure, label, legend, pressable, svg } from "page/dom.js";
import { running, select, selectedProcessor, stepTrack } from "page/frames.js";
import { assignment } from "page/inspector.js";
import { clamp, count, largest, number, upTo } from "page/numbers.js";

const mostResting = 24;

/**
 * @param {Page} page
 * @returns {View}
 */
export function stepView(page) {
  return {
    id: "step",
    title: "One step",
    track: stepTrack(page),
    lit: () => running(page),
    draw(width, height) {
      const frame = page.run.frames[page.frame];
      return [describe(page, frame), ...withShadesExplained(new StepFigure(page, width, height).draw())];
    },
  };
}

/**
 * @param {Page} page
 * @param {Frame} frame
 */
function describe(page, frame) {
  if (frame.final) {
    return caption(`The top-level variables ${page.run.fault ? "when the run stopped" : "at the end of the run"}.`);
  }
  const drawn = frame.processors.length < frame.active ? `, of which ${number(frame.processors.length)} are drawn` : "";
  const keys = { read: "reads", write: "writes", ...(frame.processors.some(clashes) && { clash: "conflict" }) };
  const hint = frame.uses.length ? "Click a cell or a processor for details." : "No shared cell is used.";
  return caption(`${count(frame.active, "active processor")}${drawn}. ${hint}`, legend(keys));
}

/** @param {Processor} processor */
function clashes(processor) {
  return processor.touches.some((touch) => touch.clash);
}

/** Lays the step out from the top down. */
class StepFigure {
  y = 0;
  /** @type {Element[]} */
  shapes = [];
  /** @type {Element[]} */
  headings = [];

  /**
   * @param {Page} page
   * @param {number} width
   * @param {number} height
   */
  constructor(page, width, height) {
    this.page = page;
    this.frame = page.run.frames[page.frame];
    this.width = width;
    this.left = nameRoom(page.run.variables);
    this.room = width - this.left - 12;
    this.drop = clamp((height - 260) / 3.6, 44, 120);
    this.selected = selectedProcessor(page);
    this.names = this.frame.processors.map(({ name }) => name);
    this.shortNames = this.names.map((name) => name.replaceAll(/[^\s=]+=|arm|cell| /g, ""));
    const blamed = this.frame.failed && page.run.fault?.processor;
    this.guilty = this.frame.processors.filter((processor) => clashes(processor) || processor.name === blamed);
  }

  draw() {
    const { frame } = this;
    const using = (/** @type {"read" | "written"} */ how) =>
      frame.uses.filter((use) => use[how].length > 0).map((use) => use.variable);
    if (frame.final) {
      const all = frame.uses.map((use) => use.variable);
      this.band("", all, "final");
    } else {
      const sources = this.band("Reads", using("read"), "before");
      this.y += this.drop;
      const seats = this.seats(largest([...sources.values()].map((grid) => grid.width)));
      this.y += this.drop - 16;
      const targets = this.band(
        frame.failed && using("written").length ? "Would write" : "Writes",
        using("written"),
        "after",
      );
      const featured = this.featured([sources, targets]);
      const agents = frame.processors.map((processor, k) => {
        const arrows = svg(
          "g",
          { class: classes("arrows", { faint: !featured.includes(processor) }) },
          this.arrows(processor, seats[k], sources, targets),
        );
        return svg("g", { class: "agent" }, arrows, this.processor(k, seats[k]));
      });
      this.shapes.push(...agents);
      this.y += 12;
      const resting = this.page.memory.resting(this.page.frame).slice(0, mostResting);
      if (resting.length) this.band(frame.failed ? "Other memory" : "Not used in this step", resting, "resting");
    }
    return figure(this.width, this.y + 8, "The reads and writes of one step", this.shapes, this.headings);
  }

  /**
   * Draws variables side by side, and below each other when they do not fit.
   * @param {string} title
   * @param {number[]} ids
   * @param {Side | "resting" | "final"} role
   */
  band(title, ids, role) {
    this.headings.push(label(0, this.y + 10, "heading", ids.length ? title : `${title} nothing`));
    const grids = this.arranged(ids).map((id) => new Grid(this.page, id, this.room));
    let [x, y] = [this.left, this.y + 22];
    this.y = y + (role === "before" ? 48 : 0);
    for (const grid of grids) {
      if (x > this.left && x + grid.width > this.width - 12) [x, y] = [this.left, this.y + 10];
      Object.assign(grid, { x, y, flipped: role === "after" && grid.rows === 1 });
      x += grid.width + this.left;
      this.y = Math.max(this.y, y + grid.height);
      this.shapes.push(svg("g", { class: role }, grid.labels(), this.boxes(grid, role === "after" ? role : "before")));
    }
    return new Map(grids.map((grid) => [grid.id, grid]));
  }

  /**
   * Orders variables by when their names first appeared, and those of one name as their processors stand.
   * @param {number[]} ids
   */
  arranged(ids) {
    const { variables } = this.page.run;
    const users = this.frame.processors.flatMap(({ touches }) => touches.map((touch) => touch.variable));
    const ranked = ids.map((id) => ({ id, name: variables.findIndex(({ name }) => name === variables[id].name) }));
    ranked.sort((a, b) => a.name - b.name || users.indexOf(a.id) - users.indexOf(b.id) || a.id - b.id);
    return ranked.map(({ id }) => id);
  }

  /**
   * @param {Grid} grid
   * @param {Side} side
   */
  boxes(grid, side) {
    const { page, frame } = this;
    const write = side === "after";
    const use = frame.uses.find(({ variable }) => variable === grid.id);
    const touched = new Set(write ? use?.written : use?.read);
    const isHere = (/** @type {Touch} */ touch) => touch.variable === grid.id && !!touch.write === write;
    const clash = frame.processors
      .flatMap((processor) => processor.touches)
      .find((touch) => touch.clash && isHere(touch));
    const styles = (/** @type {number} */ box) => ({
      [write ? "write" : "read"]: touched.has(box),
      clash: box === clash?.box,
      followed: this.selected?.touches.some((touch) => isHere(touch) && touch.box === box),
    });
    const values = page.memory.values(grid.id, page.frame, side);
    if (write && frame.failed && grid.variable.stride === 1)
      for (const box of touched) values[box] = this.offers(grid.id, box);
    const order = upTo(values.length).sort((a, b) => Number(touched.has(a)) - Number(touched.has(b)));
    return drawBoxes(page, grid.id, values, order, (box) => grid.rect(box), styles);
  }

  /**
   * The values that the processors of a failing step would have written to a cell.
   * @param {number} id
   * @param {number} box
   */
  offers(id, box) {
    const touches = this.frame.processors.flatMap((processor) => processor.touches);
    const writes = touches.filter((touch) => touch.write && touch.variable === id && touch.box === box);
    return [...new Set(writes.map((touch) => touch.value))].join("|") || "?";
  }

  /**
   * Spreads the processors over about the width of what they use.
   * @param {number} widest the widest variable read
   * @returns {Rect[]}
   */
  seats(widest) {
    const { processors, uses } = this.frame;
    const wanted = largest(processors.map((processor) => processor.name.length)) * 7.6 + 12;
    const span = widest || largest(uses.map((use) => new Grid(this.page, use.variable, this.room).width));
    const pitch = Math.min(
      Math.max(span / processors.length, Math.min(wanted, 240) + 4),
      this.room / processors.length,
    );
    const width = Math.min(pitch - Math.min(4, pitch / 5), Math.max(wanted * 1.2, 44));
    const y = this.y;
    this.y += 28;
    return processors.map((_, k) => ({ x: this.left + k * pitch + (pitch - width) / 2, y, width, height: 28 }));
  }

  /**
   * The processors whose arrows are drawn in full. Where all of them would bury the values, it is just one.
   * @param {Map<number, Grid>[]} bands
   */
  featured(bands) {
    const { processors } = this.frame;
    const rows = (/** @type {Map<number, Grid>} */ band) =>
      [...Map.groupBy(band.values(), ({ y }) => y).values()].reduce((sum, [grid]) => sum + grid.rows, 0);
    if (this.selected) return [this.selected];
    if (this.guilty.length) return this.guilty;
    return processors.length > 8 && bands.some((band) => rows(band) > 2) ? processors.slice(0, 1) : processors;
  }

  /**
   * @param {number} index
   * @param {Rect} seat
   */
  processor(index, seat) {
    const processor = this.frame.processors[index];
    const { name } = processor;
    const attributes = {
      class: classes("processor", { selected: processor === this.selected, clash: this.guilty.includes(processor) }),
      ...pressable(`processor ${index}`, () => select(this.page, { kind: "processor", name: processor.name, index })),
    };
    const fits = (/** @type {string[]} */ labels) => labels.every(({ length }) => length * 6.1 <= seat.width - 4);
    const labels = [this.names, this.shortNames].find(fits);
    const text = labels && fitted(seat, labels[index]);
    const lines = processor.touches.map((touch) => `${touch.write ? "writes" : "reads"} ${assignment(touch)}`);
    const shape = svg("rect", { ...seat, rx: Math.min(14, seat.width / 2) });
    return svg("g", attributes, svg("title", {}, [name, ...lines].join("\n")), shape, text);
  }

  /**
   * @param {Processor} processor
   * @param {Rect} seat
   * @param {Map<number, Grid>} sources
   * @param {Map<number, Grid>} targets
   */
  arrows(processor, seat, sources, targets) {
    const head = seat.width < 20 ? 6 : 9;
    const ends = (/** @type {Map<number, Grid>} */ grids, /** @type {boolean} */ write) =>
      processor.touches
        .flatMap((touch) => {
          const rect = !!touch.write === write && grids.get(touch.variable)?.rect(touch.box);
          return rect ? [{ point: anchor(rect, grids, write), style: this.arrowStyle(touch) }] : [];
        })
        .sort((a, b) => a.point.x - b.point.x)
        .map((end, k, all) => ({ ...end, across: (k + 1) / (all.length + 1) }));
    const above = largest([...sources.values()].map((grid) => grid.y + grid.height));
    const below = Math.min(...[...targets.values()].map((grid) => grid.rect(0).y));
    return [
      ...ends(sources, false).map((end) => falling(end.point, top(seat, end.across), [above, seat.y], end.style, head)),
      ...ends(targets, true).map((end) =>
        falling(bottom(seat, end.across), end.point, [seat.y + seat.height, below], end.style, head),
      ),
    ];
  }

  /** @param {Touch} touch */
  arrowStyle(touch) {
    const thin = this.frame.processors.length > 32 && !touch.clash;
    return classes(touch.write ? "write" : "read", { clash: touch.clash, thin });
  }
}

/**
 * Where an arrow meets a box. One that must cross other rows keeps to the side, clear of their values.
 * @param {Rect} rect
 * @param {Map<number, Grid>} grids
 * @param {boolean} write
 */
function anchor(rect, grids, write) {
  const crosses = [...grids.values()].some((grid) =>
    write ? grid.rect(0).y < rect.y : grid.y + grid.height > rect.y + rect.height + 1,
  );
  return (write ? top : bottom)(rect, crosses ? 0.88 : 0.5);
}
