// The Tutorial screen: docs/tutorial.md, a section at a time, with an editor for whatever its reader is to type.
//
// A step runs in a new session that has first gone through the steps before it. So what it shows depends
// on the text alone, and not on the order in which buttons were pressed.

/** @import {Token} from "marked" */
import { EditorView, keymap } from "@codemirror/view";
import { createEditor, editorState } from "./editor.js";
import { Engine, faultOf } from "./engine.js";
import { examples, fragmentOf, linkTo, newProgram, readArguments, requestOf } from "./link.js";
import { drawMarkdown, readPage } from "./markdown.js";
import { classes, columnsOf, drawContents, html, icon, part, render, tell, terminalLines } from "./parts.js";
import { storage } from "./storage.js";
import { showReplay } from "./result.js";
import { Tasks } from "./tasks.js";

/**
 * Something to type: an entry at the prompt, a command, or a whole file.
 * @typedef {object} Cell
 * @property {string} id
 * @property {string} sign its prompt
 * @property {string} original
 * @property {string} text
 * @property {string} output at first the page's own
 * @property {boolean} [fresh] whether that came from running the text
 */
/** @typedef {{kind: string, file?: string, continued: boolean, cells: Cell[]}} Listing */
/** @typedef {{title: string, parts: (Token | Listing)[], listings: Listing[]}} Step */

export class Tutorial {
  #prompt = new Engine("second");
  #runner = new Engine("first");
  /** @type {Tasks} */
  #tasks = new Tasks(() => this.#draw());
  /** @type {Promise<Step[]> | undefined} */
  #reading;
  /** @type {Step[]} */
  #steps = [];
  #at = 0;
  /** @type {EditorView[]} */
  #editors = [];

  /** @param {URLSearchParams} link */
  async show(link) {
    this.#steps = await (this.#reading ??= readPage("tutorial").then(stepsOf));
    const wanted = Number(link.get("tutorial")) - 1;
    if (wanted in this.#steps) this.#at = wanted;
    drawContents(
      part("steps"),
      this.#steps.map(({ title }, k) => ({ href: `#tutorial=${k + 1}`, title, current: k === this.#at })),
    );
    this.#open();
    part("step").scrollTop = 0;
    part("step").focus({ preventScroll: true });
  }

  stop() {
    this.#tasks.stop();
  }

  /** @param {KeyboardEvent} event */
  shortcut({ key }) {
    return key === "Enter" && this.#run(true);
  }

  get #cells() {
    return this.#steps[this.#at].listings.flatMap(({ cells }) => cells);
  }

  #open() {
    for (const editor of this.#editors) editor.destroy();
    part("step").replaceChildren();
    this.#draw();
    this.#editors = this.#cells.map((cell) => {
      const edited = EditorView.updateListener.of(({ docChanged, state }) => {
        if (!docChanged) return;
        edit(cell, state.doc.toString());
        this.#draw();
      });
      // As at the prompt, Enter goes on to a new line while a brace is open.
      const isWhole = () => cell.sign !== "" && !cell.text.includes("\n") && !/[{[(,]\s*$/.test(cell.text);
      const keys = keymap.of([{ key: "Enter", run: () => isWhole() && this.#run(true) }]);
      return createEditor(part(cell.id), editorState(cell.text, "Code to try", [edited, keys]));
    });
    this.#run(false);
  }

  #draw() {
    const [at, steps] = [this.#at, this.#steps];
    const reset = () => {
      for (const cell of this.#cells) edit(cell, cell.original);
      this.#open();
    };
    const turn = (/** @type {number} */ k, /** @type {string} */ style, /** @type {string} */ text) =>
      k in steps && html("a", { class: `button ${style}`, href: `#tutorial=${k + 1}` }, text);
    const edited = this.#cells.some(({ text, original }) => text !== original);
    render(part("step"), [
      html("small", {}, `Step ${at + 1} of ${steps.length}`),
      html("h1", {}, steps[at].title),
      ...steps[at].parts.flatMap((each) =>
        "type" in each ? drawMarkdown([each], "tutorial") : this.#drawListing(each),
      ),
      html(
        "footer",
        {},
        turn(at - 1, "back", "← Back"),
        edited && html("button", { id: "reset", class: "quiet", click: reset }, "Undo my edits"),
        turn(at + 1, "primary next", `${steps[at + 1]?.title} →`),
      ),
    ]);
  }

  /** @param {Listing} listing */
  #drawListing({ file, cells }) {
    const busy = this.#tasks.status !== "";
    const click = () => (busy ? this.stop() : this.#run(true));
    const toEditor = async () => {
      location.hash = fragmentOf((await linkTo(newProgram(file ?? "", cells[0].text))).link);
    };
    const rows = cells.flatMap(({ id, sign, output, fresh }) => [
      html("div", { class: "entry" }, html("span", { class: "sign" }, sign), html("div", { id })),
      output && html("pre", { class: classes("output", { fresh }) }, terminalLines(output.trimEnd())),
    ]);
    const button = file
      ? html("button", { class: "quiet", click: toEditor }, "Open in the editor", icon("out"))
      : html("button", { class: "quiet again", click }, icon(busy ? "stop" : "run"), busy ? "Stop" : "Run");
    return html(
      "div",
      { class: "notebook" },
      html("header", {}, html("span", {}, file ?? "Change anything, and press Enter"), button),
      rows,
    );
  }

  /** @param {boolean} asked whether by the reader, who may then be shown a replay */
  #run(asked) {
    const { listings } = this.#steps[this.#at];
    const soFar = this.#steps.slice(0, this.#at + 1).flatMap((step) => step.listings);
    /** @type {Cell[][]} */
    const sessions = [];
    for (const { continued, cells } of soFar.filter(({ kind }) => kind === "repl")) {
      sessions.push([...((continued && sessions.pop()) || []), ...cells]);
    }
    /** @type {import("./types.js").Files} */
    const files = new Map(soFar.flatMap(({ file, cells }) => (file ? [[file, new Blob([cells[0].text])]] : [])));
    const own = this.#cells;
    for (const cell of own) cell.fresh = false;
    const work = async (/** @type {AbortSignal} */ signal) => {
      for (const cells of sessions.filter((all) => all.some((cell) => own.includes(cell)))) {
        const request = { entries: cells.map(({ text }) => text), width: columnsOf(part("step")) };
        let k = -1;
        const on = {
          begin: (/** @type {string} */ sign) => Object.assign(cells[++k], { sign, output: "", fresh: true }),
          print: (/** @type {string} */ more) => (cells[k].output += more),
        };
        await this.#prompt.call("script", request, { files, signal, on: asked ? { ...on, show: showReplay } : on });
      }
      for (const cell of listings.flatMap(({ kind, cells }) => (kind === "console" ? cells : []))) {
        if (signal.aborted) return;
        Object.assign(cell, { output: await this.#command(cell.text, files, signal), fresh: true });
      }
    };
    this.#tasks.do("step", "Running", work).then((done) => {
      if (done?.fault && !done.fault.stopped) tell(done.fault.text, { bad: true });
    });
    return true;
  }

  /**
   * @param {string} line
   * @param {import("./types.js").Files} files
   * @param {AbortSignal} signal
   * @returns {Promise<string>} what a terminal would show
   */
  async #command(line, files, signal) {
    const [, name = "", words = ""] = /^\s*pram\s+run\s+(\S+)(.*)$/s.exec(line) ?? [];
    const controls = readArguments(words);
    const text = (await files.get(name)?.text()) ?? examples.find((example) => example.name === name)?.text;
    if (!controls || text === undefined) {
      return "This page can `pram run` a file from above or an example, with values and the flags of a machine.";
    }
    let printed = "";
    const on = { print: (/** @type {string} */ more) => (printed += more) };
    const request = requestOf({ ...newProgram(name, text), ...controls });
    const { report } = await this.#runner
      .call("run", request, { files, signal, on })
      .catch((error) => ({ report: faultOf(error).text }));
    return printed + report;
  }
}

/**
 * @param {Cell} cell
 * @param {string} text
 */
function edit(cell, text) {
  [cell.text, cell.fresh] = [text, false];
  storage.write(cell.id, text === cell.original ? undefined : { original: cell.original, text });
}

/**
 * What stands before the first section joins it.
 * @param {Token[]} tokens
 */
function stepsOf(tokens) {
  /** @type {Step[]} */
  const steps = [{ title: "", parts: [], listings: [] }];
  let cellsSoFar = 0;
  for (const token of tokens) {
    const step = steps[steps.length - 1];
    const listing = token.type === "code" && listingOf(token.lang ?? "", token.text, () => `cell-${cellsSoFar++}`);
    if (listing) step.listings.push(listing);
    if (token.type !== "heading" || token.depth > 2) step.parts.push(listing || token);
    else if (token.depth === 2 && step.title) steps.push({ title: token.text, parts: [], listings: [] });
    else if (token.depth === 2) step.title = token.text;
  }
  return steps;
}

/**
 * @param {string} info what follows the fence, as in "repl continued"
 * @param {string} code
 * @param {() => string} newId
 * @returns {Listing | undefined} unless the page cannot run it
 */
function listingOf(info, code, newId) {
  const [kind, detail] = info.split(" ");
  const found = kind === "pram" ? [{ sign: "", original: code, output: "" }] : [];
  for (const line of kind === "repl" || kind === "console" ? code.split("\n") : []) {
    const [, sign, typed] = /^(pram>|debug>| \.\.\.>|\$)(?: |$)(.*)/.exec(line) ?? [];
    const last = found.at(-1);
    if (last && sign === " ...>") last.original += `\n${typed}`;
    else if (sign) found.push({ sign: `${sign} `, original: typed, output: "" });
    else if (last) last.output += `${line}\n`;
  }
  if (found.length === 0 || (kind === "console" && !found.every(({ original }) => original.startsWith("pram run ")))) {
    return undefined;
  }
  const cells = found.map((cell) => {
    const id = newId();
    const edited = storage.read(id);
    return { ...cell, id, text: edited?.original === cell.original ? edited.text : cell.original };
  });
  return {
    kind,
    file: kind === "pram" ? (detail ?? "main.pram") : undefined,
    continued: detail === "continued",
    cells,
  };
}
