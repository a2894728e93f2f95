// The editor's screen: one program, with its controls and its draft. answers.js is its other half.

/** @import {Files, Program, Source} from "./types.js" */
import { openLintPanel } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorView, highlightActiveLine, highlightActiveLineGutter, keymap, lineNumbers } from "@codemirror/view";
import { Answers } from "./answers.js";
import { Controls } from "./controls.js";
import { listenToDivider } from "./divider.js";
import { listDrafts, newId, openDraft, saveDraft } from "./drafts.js";
import { closingBrackets, createEditor, editorState } from "./editor.js";
import { Failure, faultOf } from "./engine.js";
import { Exercise } from "./exercise.js";
import { chooseFiles } from "./files.js";
import { cleanName, examples, fragmentOf, linkTo, newProgram, programOf, requestOf, sourceOf } from "./link.js";
import { margin } from "./margin.js";
import { askForInput, showDrafts, showExamples, showShare } from "./menus.js";
import { count, download, part, tell } from "./parts.js";
import { LanguageServer } from "./server.js";

export class Workbench {
  /** @type {Program} */
  program = newProgram("main", "");
  /** @type {string | undefined} the fragment that opens the program again, once there is one */
  #address;
  /** Counts the attempts to open something, of which only the last may finish. */
  #openings = 0;
  #describing = 0;
  #unsaved = false;
  #name = /** @type {HTMLInputElement} */ (part("name"));

  constructor() {
    this.server = new LanguageServer(() => this.program.files, showProblems);
    this.view = createEditor(part("code"), editorState("", "Program", [EditorView.editable.of(false)]));
    this.controls = new Controls(() => this.program, { typed: () => this.#keep(), chosen: () => this.answers.run() });
    /** @type {Answers} */
    this.answers = new Answers(this);
    this.exercise = new Exercise((source, handout, problem) =>
      this.#try(() => this.#solving(source, handout, problem)),
    );

    const link = () => linkTo(this.program, this.answers.result.position);
    part("examples").onclick = showExamples;
    part("drafts").onclick = () => showDrafts(this.program);
    part("share").onclick = async () => showShare(await link(), this.program);
    part("leave").onclick = async () => open(fragmentOf((await link()).link), "_blank", "noopener");
    part("format").onclick = () => this.server.format(this.view);
    part("problems").onclick = () => openLintPanel(this.view);
    part("open").onclick = chooseFiles;
    part("download").onclick = () => this.#download();
    this.#name.oninput = () => (this.#name.style.width = `${this.#name.value.length || 1}ch`);
    this.#name.onchange = () => {
      this.program.name = cleanName(this.#name.value);
      this.save();
    };
    for (const name of ["focusin", "pointerenter"]) {
      part("code").addEventListener(name, () => this.server.start(this.view));
    }
    addEventListener("beforeunload", (event) => this.#unsaved && event.preventDefault());
    listenToDivider();
  }

  get embedded() {
    return document.body.classList.contains("embedded");
  }

  /** @param {URLSearchParams} link */
  show(link) {
    link.delete("embed");
    if (fragmentOf(link) === this.#address) return this.#drawName();
    if (this.#address === undefined && (this.embedded || innerWidth < 800)) part("settings").removeAttribute("open");
    return this.#try(() => this.#find(link), link);
  }

  stop() {
    this.answers.tasks.stop();
  }

  /** @param {KeyboardEvent} event */
  shortcut({ key, shiftKey }) {
    if (key === "s") this.#download();
    else if (key === "Enter" && shiftKey && this.program.exercise) this.answers.grade();
    else if (key === "Enter") this.answers.run();
    return key === "s" || key === "Enter";
  }

  /** What the prompt can read. */
  filesWithProgram() {
    const { name, text, files } = this.program;
    return new Map([...files, [`${name}.pram`, new Blob([text])]]);
  }

  /** @param {URLSearchParams} link */
  async #find(link) {
    const [id, place] = [link.get("draft"), link.get("exercise")];
    if (id !== null) {
      const draft = await openDraft(id);
      if (draft) return draft;
      throw new Failure("This address names a draft that this browser does not have. To send a program, use Share.");
    }
    if (link.has("new")) return newProgram("main", "");
    if (place !== null) {
      const shared = link.has("code") ? await programOf(link) : undefined;
      return this.#solving(sourceOf(place), undefined, link.get("problem"), shared);
    }
    if (link.has("code") || link.has("example")) return programOf(link);
    return (await openDraft(listDrafts()[0]?.id)) ?? welcome();
  }

  /**
   * The program for a problem: one that came in a link, or else the latest draft of it, or else its starter.
   * @param {Source} source
   * @param {Files | undefined} handout
   * @param {string | null} name
   * @param {Program} [shared]
   */
  async #solving(source, handout, name, shared) {
    const { title, problems } = await this.answers.wait("Opening the exercise", (signal) =>
      this.exercise.describe(source, handout, signal),
    );
    const problem = name === null ? problems[0] : problems.find((each) => each.name === name);
    if (!problem) throw new Failure(`${title} has no problem \`${name?.slice(0, 60)}\`.`);
    const key = JSON.stringify([source.shipped ?? source.address ?? [title, problem.title], problem.name]);
    const program = shared ?? (await openDraft(listDrafts().find(({ exercise }) => exercise?.key === key)?.id));
    const exercise = { score: program?.exercise?.score, source, problem: problem.name, key };
    if (program) return Object.assign(program, { exercise, handout });
    const [settings, values] = [problem.settings, problem.values].map(
      (all) => new Map(Object.entries(all).filter(([, value]) => value)),
    );
    return { ...newProgram(problem.file, problem.starter), settings, values, exercise, handout };
  }

  /**
   * Opens a program. If it cannot be had, the one that is open stays.
   * @param {() => Promise<Program>} find
   * @param {URLSearchParams} [link] that it comes from
   */
  async #try(find, link) {
    const opening = ++this.#openings;
    const [found] = await Promise.allSettled([find()]);
    if (opening !== this.#openings) return;
    if (found.status === "fulfilled") {
      const risk = "This browser could not save your program. Open another all the same?";
      if (!this.#unsaved || confirm(risk)) return this.#open(found.value, link);
    } else if (!faultOf(found.reason).stopped) {
      tell(faultOf(found.reason).text, { bad: true });
    }
    if (this.#address === undefined) this.#open(welcome(), new URLSearchParams());
    else this.#setAddress(this.#address);
  }

  /**
   * @param {Program} program
   * @param {URLSearchParams} [link]
   */
  #open(program, link) {
    [this.program, this.#unsaved] = [program, false];
    const edited = EditorView.updateListener.of(({ docChanged }) => docChanged && this.#edited());
    this.view.setState(
      editorState(program.text, "Program", [
        [lineNumbers(), highlightActiveLine(), highlightActiveLineGutter(), keymap.of(searchKeymap), closingBrackets],
        [edited, this.server.extension, margin((controls) => this.runWith(controls))],
      ]),
    );
    for (const scrolled of [this.view.scrollDOM, part("editor-screen")]) scrolled.scrollTo(0, 0);
    this.server.check(this.view);
    program.text = this.view.state.doc.toString();
    if (program.id !== undefined && !program.handout) this.#setAddress(`#draft=${program.id}`);
    else if (link) this.#setAddress(fragmentOf(link));
    else if (program.exercise?.source.address) this.#keep();
    else this.save(); // no address could bring it back
    if (program.exercise) part("settings").removeAttribute("open");
    if (!program.text) this.view.focus();
    this.#drawName();
    showProblems(0, 0);
    this.controls.description = undefined;
    this.controls.draw();
    this.exercise.show(program);
    const position = link?.get("replay") ?? (program.text === examples[0].text ? "view=stack&step=4" : "");
    const described = this.#describe();
    // The language server would slow the first result down, and few readers of an embedded program need it.
    this.answers.start(position).then(() => this.embedded || this.server.start(this.view));
    return described;
  }

  /** @param {string} fragment */
  #setAddress(fragment) {
    this.#address = fragment;
    part("to-editor").setAttribute("href", fragment);
    const whole = this.embedded ? `#embed&${fragment.slice(1)}` : fragment;
    if (!part("editor-screen").hidden && whole !== (location.hash || "#")) history.replaceState(null, "", whole);
  }

  #drawName() {
    const { name, id } = this.program;
    if (document.activeElement !== this.#name) this.#name.value = name;
    this.#name.style.width = `${this.#name.value.length}ch`;
    if (!part("editor-screen").hidden) document.title = `${name} · pram playground`;
    part("saved").textContent = this.#unsaved ? "not saved" : id === undefined ? "" : "saved";
    part("saved").className = this.#unsaved ? "bad" : "";
  }

  #edited() {
    this.program.text = this.view.state.doc.toString();
    if (this.program.exercise) this.program.exercise.score = undefined;
    this.save();
    this.answers.drawTabs();
    clearTimeout(this.#describing);
    this.#describing = setTimeout(() => this.#describe(), 600);
  }

  /** Keeps the controls in the address, until there is something that is worth a draft. */
  async #keep() {
    const { program } = this;
    this.answers.drawTabs();
    if (program.id !== undefined || program.handout) return this.save();
    const { link, leftOut } = await linkTo(program);
    if (program !== this.program || program.id !== undefined) return;
    if (leftOut.length > 0) this.save();
    else this.#setAddress(fragmentOf(link));
  }

  async save() {
    const { program } = this;
    const { copied, done } = saveDraft(program);
    if (copied)
      tell(`Another tab has changed this draft, so yours goes on as \`${program.name}\`. Both are in Drafts.`);
    if (program.revision !== undefined) this.#setAddress(`#draft=${program.id}`);
    part("saved").textContent = "saving";
    const { revision } = program;
    const failed = !(await done);
    if (program !== this.program || revision !== program.revision) return; // a later save will report
    if (failed && !this.#unsaved && !this.embedded) {
      tell("This browser’s storage is full or switched off. Download the program to keep it.", { bad: true });
    }
    this.#unsaved = failed;
    this.#drawName();
  }

  #download() {
    download(this.exercise.problem?.file ?? `${this.program.name}.pram`, this.program.text);
  }

  async #describe() {
    const { program } = this;
    const { engine } = this.answers;
    const description = await engine.call("describe", requestOf(program), { files: program.files }).catch(faultOf);
    if (program !== this.program || !description?.fields) return;
    this.controls.description = description;
    this.controls.draw();
  }

  /** @param {Partial<Program>} controls */
  runWith(controls) {
    Object.assign(this.program, controls);
    this.controls.draw();
    this.#keep();
    this.answers.run();
  }

  /**
   * Opens a handout or a program, or adds data and imports to the program that is open.
   * @param {Files} files
   */
  async receive(files) {
    const names = [...files.keys()];
    if (names.some((name) => /(^|\/)(exercise|assignment)\.toml$|^[^/]*\.zip$/i.test(name))) {
      return this.#try(() => this.#solving({ dropped: newId() }, files, null));
    }
    if (this.#address === undefined) await this.show(new URLSearchParams());
    const programs = names.filter((name) => /\.pram$/i.test(name));
    const texts = await Promise.all(programs.map((name) => files.get(name)?.text()));
    const imports = [this.program.text, ...texts].flatMap((text) => text?.match(/^[ \t]*import\b[^#\n]*/gm) ?? []);
    const imported = new Set(imports.flatMap((line) => line.split(/[\s,;"]+/).map(cleanName)));
    const main = programs.find((name) => !imported.has(cleanName(name)));
    if (main !== undefined) {
      const { exercise, handout, settings, values } = this.program;
      const solving = exercise && { exercise: { ...exercise, score: undefined }, handout };
      const controls = exercise && { settings: new Map(settings), values: new Map(values) };
      return this.#try(async () => {
        const text = await this.server.engine.call("read", main, { files });
        const others = new Map([...files].filter(([name]) => name !== main));
        return { ...newProgram(main.split("/").at(-1) ?? "", text), files: others, ...solving, ...controls };
      });
    }
    this.program.files = new Map([...this.program.files, ...files]);
    this.save();
    this.controls.draw();
    part("settings").setAttribute("open", "");
    await this.#describe();
    const data = names.filter((name) => !programs.includes(name));
    if (data.length === 1) this.#use(data[0]);
    else if (data.length === 0) this.answers.run();
    else tell(`Added ${count(data.length, "file")}. To use one, type \`@${data[0]}\` as an input’s value.`);
  }

  /**
   * Gives a file to an input, and asks which unless that is plain.
   * @param {string} file
   */
  #use(file) {
    const { settings, values } = this.program;
    const inputs = this.controls.description?.fields.filter(({ input }) => input) ?? [];
    const give = (/** @type {string | undefined} */ name) => {
      if (name === undefined) settings.set("input", file);
      else values.set(name, `@${file}`);
      this.runWith({});
    };
    const inUse = settings.get("input") === file || [...values.values()].some((v) => v.split(":")[0] === `@${file}`);
    const mayHoldAll = /\.json$/i.test(file);
    if (inUse) this.answers.run();
    else if (inputs.length === 1 && !values.has(inputs[0].name) && !mayHoldAll) give(inputs[0].name);
    else if (inputs.length > 0 || mayHoldAll) askForInput(file, inputs, mayHoldAll, give);
    else tell(`Added \`${file}\`. Declare an input, as in \`input A: int[n]\`, and type \`@${file}\` as its value.`);
  }
}

function welcome() {
  return newProgram(examples[0].name, examples[0].text);
}

/**
 * @param {number} errors
 * @param {number} warnings
 */
function showProblems(errors, warnings) {
  const button = part("problems");
  button.hidden = errors + warnings === 0;
  button.textContent = errors > 0 ? count(errors, "error") : count(warnings, "warning");
  button.classList.toggle("bad", errors > 0);
}
