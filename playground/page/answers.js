// The tabs beside the editor, and the work that fills them.

/** @import {Run} from "./result.js" */
/** @import {Compared, Files, Graded, Growth} from "./types.js" */
/** @import {Workbench} from "./workbench.js" */
import { drawComparison } from "./compare.js";
import { Engine, Failure, stopped } from "./engine.js";
import { drawGrade } from "./exercise.js";
import { addPoint, drawGrowth } from "./growth.js";
import { requestOf } from "./link.js";
import { showCosts, showFault, showLit } from "./margin.js";
import { account, count, download, html, notes, part, render, tell, waiting } from "./parts.js";
import { Result } from "./result.js";
import { Tasks, showStatus } from "./tasks.js";

const titles = { marks: "Grade", result: "Result", report: "Report", growth: "Growth", compare: "Compare" };
/** @typedef {keyof typeof titles} Tab */

export class Answers {
  engine = new Engine("first");
  /** @type {Tasks} */
  tasks = new Tasks(() => showStatus(this.tasks, part("status"), part("stop")));
  /** @type {Tab} */
  #tab = "result";
  /** @type {(Run & {request: ReturnType<typeof requestOf>, files: Files}) | undefined} */
  #run;
  /** @type {Partial<Record<Tab, string>>} the request that each tab answers */
  #asked = {};
  /** The sizes to plot, if the user has chosen some. */
  #list = "";
  #sizes = /** @type {HTMLInputElement} */ (part("size-list"));
  /** @type {{graded: Graded, text: string} | undefined} the last that was finished */
  #graded;

  /** @param {Workbench} bench */
  constructor(bench) {
    this.bench = bench;
    this.result = new Result({
      lit: (lines) => this.#runIsOfText() && showLit(bench.view, lines),
      record: () => this.#record(),
      downloadJSON: () => this.#downloadJSON(),
    });
    part("run").onclick = () => this.run(true);
    part("grade").onclick = () => this.grade();
    part("stop").onclick = () => this.tasks.stop();
    part("sizes").onsubmit = (event) => {
      event.preventDefault();
      this.#list = this.#sizes.value.trim();
      this.#grow();
    };
  }

  /**
   * Starts afresh, for a program that has just been opened.
   * @param {string} position of the replay
   */
  async start(position) {
    const { exercise, text } = this.bench.program;
    this.tasks.drop();
    this.engine.roomy = !this.bench.embedded; // a course page may have many
    [this.#run, this.#graded, this.#asked, this.#list, this.#sizes.value] = [undefined, undefined, {}, "", ""];
    const runs = !exercise && text !== "";
    this.result.draw(runs ? { printed: "", busy: true } : undefined);
    this.result.position = position;
    part("grade").hidden = !exercise;
    part("run").className = exercise ? "" : "primary";
    const advice = "Run tries your program on the data under the editor. Grade tries it on every test.";
    render(part("marks"), [html("p", { class: "placeholder" }, advice)]);
    this.#choose(exercise ? "marks" : "result");
    if (runs) await this.run();
  }

  /**
   * Shows that something is under way, and lets Stop end it.
   * @template T
   * @param {string} doing
   * @param {(signal: AbortSignal) => Promise<T>} work
   */
  async wait(doing, work) {
    const done = await this.tasks.do("wait", doing, work);
    if (done?.value === undefined) throw done?.fault ? new Failure(done.fault) : stopped();
    return done.value;
  }

  #question() {
    return JSON.stringify(requestOf(this.bench.program));
  }

  #runIsOfText() {
    return this.#run?.request.text === this.bench.program.text;
  }

  drawTabs() {
    const tabs = /** @type {Tab[]} */ (Object.keys(titles)).slice(this.bench.program.exercise ? 0 : 1);
    // Arrows only move the focus, since a tab may start a long job.
    const keydown = (/** @type {KeyboardEvent} */ { key, target }) => {
      const { previousSibling, nextSibling } = /** @type {HTMLElement} */ (target);
      const next = key === "ArrowLeft" ? previousSibling : key === "ArrowRight" && nextSibling;
      if (next instanceof HTMLElement) next.focus();
    };
    const button = (/** @type {Tab} */ tab) => {
      const attributes = { id: `show-${tab}`, role: "tab", "aria-selected": String(tab === this.#tab), keydown };
      return html("button", { ...attributes, "aria-controls": tab, click: () => this.#choose(tab) }, titles[tab]);
    };
    render(part("panel-tabs"), tabs.map(button));
    const asked = this.#asked[this.#tab === "report" ? "result" : this.#tab];
    const now = this.#tab === "marks" ? this.bench.program.text : this.#question();
    part("outdated").hidden = asked === undefined || asked === now;
  }

  /** @param {Tab} tab */
  #choose(tab) {
    this.#tab = tab;
    for (const each in titles) part(each).hidden = each !== tab;
    if (tab === "growth" && this.#asked.growth !== this.#question()) this.#grow();
    if (tab === "compare" && this.#asked.compare !== this.#question()) this.#compare();
    this.drawTabs();
  }

  /**
   * On a phone the tabs lie under the editor.
   * @param {boolean} wanted
   */
  #bringIntoView(wanted) {
    const { top } = part("answers").getBoundingClientRect();
    if (wanted && top > innerHeight * 0.6)
      part("editor-screen").scrollBy({ top: top - innerHeight / 3, behavior: "smooth" });
  }

  /** @param {boolean} [pressed] whether by the button */
  async run(pressed = false) {
    const { program, view, controls } = this.bench;
    const [request, { files }] = [requestOf(program), program];
    for (const tab of /** @type {Tab[]} */ (["growth", "compare"])) this.#asked[tab] = undefined;
    this.tasks.drop("run", "plots", "compare");
    this.#asked.result = this.#question();
    /** @type {Run & {request: typeof request, files: typeof files}} */
    const run = (this.#run = { request, files, printed: "", busy: true });
    const print = (/** @type {string} */ text) => {
      run.printed += text;
      if (run === this.#run) this.result.draw(run);
    };
    const running = this.tasks.do("run", "Running", (signal, progress) =>
      this.engine.call("run", request, { files, signal, on: { print, progress } }),
    );
    this.#choose(this.#tab === "marks" ? "result" : this.#tab);
    this.#bringIntoView(pressed);
    // A quick run replaces the last one without a flicker.
    const late = setTimeout(() => run === this.#run && this.result.draw(run), 250);
    const done = await running;
    if (!done) return clearTimeout(late);
    [run.outcome, run.fault] = [done.value, done.fault ?? done.value.fault];
    controls.blamed = run.fault?.setting ?? "";
    controls.draw();
    if (run.fault?.kind === "input") part("settings").setAttribute("open", "");
    if (this.#runIsOfText()) showFault(view, request.name, run.fault?.stopped ? null : run.fault);
    if (run.outcome?.quick && !run.fault?.stopped) {
      this.result.drawSummary(run);
      await this.#record(true);
    } else {
      this.#finish(run);
    }
    clearTimeout(late);
  }

  /** @param {boolean} [quietly] */
  async #record(quietly) {
    const run = this.#run;
    if (!run) return;
    run.busy = true;
    if (!quietly) this.result.draw(run);
    const done = await this.tasks.do("run", "Recording", (signal, progress) =>
      this.engine.call("record", run.request, { files: run.files, signal, on: { progress } }),
    );
    if (!done) return;
    [run.recording, run.unrecorded] = [done.value, done.fault];
    this.#finish(run);
  }

  /** @param {Run} run */
  #finish(run) {
    run.busy = false;
    showCosts(this.bench.view, this.#runIsOfText() ? run.recording : undefined);
    this.result.draw(run);
  }

  async #downloadJSON() {
    const run = this.#run;
    if (!run) return;
    const done = await this.tasks.do("json", "Writing the report", (signal) =>
      this.engine.call("json", run.request, { files: run.files, signal }),
    );
    if (done?.value) download(run.request.name.replace(/pram$/, "json"), done.value);
    else if (done?.fault && !done.fault.stopped) tell(done.fault.text, { bad: true });
  }

  /**
   * Fills a part of the page with an answer of the Go code. What has come of it stays, however the work ends.
   * @template T
   * @param {string} id
   * @param {string} doing
   * @param {(signal: AbortSignal, progress: (text: string) => void, grown: (soFar: T) => void) => Promise<T>} work
   * @param {(value: T) => import("../../internal/view/page/dom.js").Child[]} draw
   */
  async #fill(id, doing, work, draw) {
    /** @type {T | undefined} */
    let soFar;
    const drawSoFar = () => (soFar ? draw(soFar) : []);
    let timer = 0;
    render(part(id), [waiting(`${doing}…`)]);
    const done = await this.tasks.do(id, doing, (signal, progress) =>
      work(signal, progress, (value) => {
        soFar = value;
        timer ||= setTimeout(() => {
          timer = 0;
          if (!signal.aborted) render(part(id), drawSoFar());
        }, 400);
      }),
    );
    clearTimeout(timer);
    if (done?.fault) render(part(id), [account(done.fault), ...drawSoFar()]);
    else if (done?.value) render(part(id), draw(done.value));
    return done;
  }

  async #grow() {
    const { program } = this.bench;
    const request = { ...requestOf(program), list: this.#list };
    this.#asked.growth = this.#question();
    this.drawTabs();
    /** @type {Growth | undefined} */
    let soFar;
    const done = await this.#fill(
      "plots",
      "Measuring",
      (signal, progress, grown) => {
        const point = (/** @type {Growth} */ one) => {
          grown((soFar = addPoint(soFar, one)));
          progress(count(soFar.curves[0].points.length, "run"));
        };
        return this.engine.call("grow", request, { files: program.files, signal, on: { point } });
      },
      drawGrowth,
    );
    if (done?.value) this.#sizes.value = done.value.list;
  }

  async #compare() {
    const { program } = this.bench;
    const request = requestOf(program);
    this.#asked.compare = this.#question();
    const choose = (/** @type {Record<string, string>} */ chosen) => {
      this.#choose("result");
      const settings = [...new Map([...program.settings, ...Object.entries(chosen)])].filter(([, value]) => value);
      this.bench.runWith({ settings: new Map(settings) });
    };
    const done = await this.#fill(
      "compare",
      "Comparing",
      (signal, progress, rows) =>
        this.engine.call("compare", request, { files: program.files, signal, on: { progress, rows } }),
      (/** @type {Compared} */ compared) => drawComparison(compared, choose),
    );
    if (done?.fault?.stopped) this.#asked.compare = undefined; // so that a click on the tab tries again
  }

  async grade() {
    const { program, exercise } = this.bench;
    const { text } = program;
    this.#asked.marks = text;
    this.#choose("marks");
    this.#bringIntoView(true);
    const done = await this.#fill(
      "marks",
      "Grading",
      (signal, progress) => exercise.grade(program, signal, progress),
      (value) => drawGrade(value, exercise.problem, text),
    );
    const graded = done?.value;
    if (graded) this.#graded = { graded, text };
    if (done?.fault?.stopped && this.#graded) {
      const last = drawGrade(this.#graded.graded, exercise.problem, (this.#asked.marks = this.#graded.text));
      render(part("marks"), [...notes(["You stopped the grading. This is the grade from before."]), ...last]);
      this.drawTabs();
    }
    if (!graded || !program.exercise || program.text !== text || program.id === undefined) return;
    program.exercise.score = graded.result.held ? undefined : graded.percent;
    this.bench.save();
  }
}
