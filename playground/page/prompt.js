// The Prompt screen: a terminal's part of the REPL, whose logic is the Go code's.

/** @import {Child} from "../../internal/view/page/dom.js" */
/** @import {Block} from "./session.js" */
/** @import {Files} from "./types.js" */
import { insertNewlineAndIndent } from "@codemirror/commands";
import { keymap } from "@codemirror/view";
import { createEditor, editorState, replaceText } from "./editor.js";
import { Engine, faultOf, stopped } from "./engine.js";
import { highlighted } from "./language.js";
import { columnsOf, download, html, part, render, tell, terminalLines } from "./parts.js";
import { storage } from "./storage.js";
import { showReplay } from "./result.js";
import { Session } from "./session.js";
import { Tasks, showStatus } from "./tasks.js";

const firstSign = "pram> ";
const mostRemembered = 200;

export class Prompt {
  /** @type {Tasks} */
  #tasks = new Tasks(() => showStatus(this.#tasks, part("prompt-status"), part("prompt-stop")));
  #session = new Session();
  /** @type {Promise<void> | undefined} */
  #restored;
  #kept = true;
  /** @type {WeakMap<Block, Child>} */
  #drawn = new WeakMap();
  /** How many of its entries the present worker has seen. */
  #seen = 0;
  #engine = new Engine("second", { lost: () => (this.#seen = 0) });
  /** @type {string[]} typed ahead, while an entry runs */
  #waiting = [];
  /** @type {string[]} the history, and last the line that was being typed */
  #recalled = [];
  #at = 0;
  /** @type {Files} */
  #dropped = new Map();

  /** @param {() => Files} editorFiles */
  constructor(editorFiles) {
    const readBefore = () => this.#session.entries.flatMap(({ files }) => [...files]);
    this.files = () => new Map([...readBefore(), ...editorFiles(), ...this.#dropped]);
    const keys = keymap.of([
      { key: "Enter", run: () => this.#submit(), shift: insertNewlineAndIndent },
      { key: "ArrowUp", run: () => this.#recall(-1) },
      { key: "ArrowDown", run: () => this.#recall(1) },
      { key: "Tab", run: () => this.#complete() },
      { key: "Ctrl-c", run: ({ state }) => state.selection.main.empty && this.#interrupt() },
    ]);
    /** @type {import("@codemirror/view").EditorView} */
    this.view = createEditor(part("prompt-line"), editorState("", "Entry", [keys]));
    part("prompt-enter").onclick = () => this.#submit() && this.view.focus();
    part("prompt-stop").onclick = () => this.stop();
    part("prompt-clear").onclick = () => {
      this.#session.transcript = [];
      this.#draw();
      if (!this.#tasks.status) this.#keep();
    };
    part("terminal").onclick = () => getSelection()?.isCollapsed && this.view.focus();
  }

  show() {
    this.view.focus();
    if (this.#restored) return;
    this.#restored = this.#session.restore().then(() => this.#draw());
    this.#enter({ interrupt: true }); // starts the worker, and has it catch up
  }

  stop() {
    this.#waiting = [];
    this.#tasks.stop();
  }

  /** @param {Files} files */
  take(files) {
    const names = [...files.keys()];
    if (names.some((name) => /\.(zip|toml)$/i.test(name))) return false;
    this.#dropped = new Map([...this.#dropped, ...files]);
    tell(`The prompt can now read \`${names[0]}\`${names.length > 1 ? " and the others" : ""}.`);
    return true;
  }

  /** @param {Block} [more] */
  #draw(more) {
    if (more) this.#session.show(more);
    const blocks = this.#session.transcript.map((block) => {
      if (!this.#drawn.has(block)) this.#drawn.set(block, drawBlock(block));
      return this.#drawn.get(block);
    });
    render(part("transcript"), blocks);
    part("terminal").scrollTop = part("terminal").scrollHeight;
  }

  async #keep() {
    const wasKept = this.#kept;
    this.#kept = await this.#session.keep();
    if (wasKept && !this.#kept) tell("This browser cannot keep the session over a reload. `:save FILE` downloads it.");
  }

  #submit() {
    const text = this.view.state.doc.toString();
    const history = (storage.read("history") ?? []).filter((/** @type {string} */ old) => old !== text);
    if (text.trim() && text.length < 4000) storage.write("history", [...history, text].slice(-mostRemembered));
    this.#recalled = [];
    replaceText(this.view, "");
    part("candidates").textContent = "";
    if (this.#tasks.status) this.#waiting.push(text);
    else this.#enter({ text });
    return true;
  }

  #interrupt() {
    if (this.#tasks.status) {
      this.stop();
    } else {
      replaceText(this.view, "");
      this.#enter({ interrupt: true });
    }
    return true;
  }

  /** @param {{text?: string, interrupt?: boolean}} typing */
  async #enter(typing) {
    const [files, width] = [this.files(), columnsOf(part("terminal"))];
    const session = this.#session;
    /** @type {Files} */
    let read = new Map();
    const on = {
      echo: (/** @type {string[]} */ [sign, text]) => this.#draw({ sign, text }),
      print: (/** @type {string} */ text) => this.#draw({ text }),
      read: (/** @type {string} */ name) => files.has(name) && read.set(name, files.get(name) ?? new Blob()),
      entry: (/** @type {string} */ text) => {
        this.#seen = session.entries.push({ text, files: read });
        read = new Map();
      },
      save: (/** @type {{name: string, text: string}} */ { name, text }) => {
        this.#dropped.set(name, new Blob([text]));
        download(name, text);
      },
      show: showReplay,
    };
    const done = await this.#tasks.do(
      "entry",
      typing.interrupt ? "Getting ready" : "Running",
      async (signal, progress) => {
        await this.#restored;
        if (typing.text?.trim() === ":reset") session.entries.length = this.#seen; // the rest is not worth the wait
        while (this.#seen < session.entries.length) {
          const [{ text, files }, next] = [session.entries[this.#seen], this.#seen + 1];
          progress("bringing back the session");
          await this.#engine.call(
            "enter",
            { text, width },
            { files, signal, on: { entry: () => (this.#seen = next) } },
          );
          if (signal.aborted) throw stopped();
          this.#seen = next;
        }
        return this.#engine.call("enter", { ...typing, width }, { files, signal, on }).finally(() => this.#keep());
      },
    );
    if (done?.fault) on.print(done.fault.text);
    part("prompt-sign").textContent = done?.value ?? firstSign;
    const text = this.#waiting.shift();
    if (text !== undefined) this.#enter({ text });
  }

  /** @param {number} direction */
  #recall(direction) {
    const { doc, selection } = this.view.state;
    if (doc.lineAt(selection.main.head).number !== (direction < 0 ? 1 : doc.lines)) return false;
    if (this.#recalled.length === 0) {
      this.#recalled = [...(storage.read("history") ?? []), ""];
      this.#at = this.#recalled.length - 1;
    }
    this.#recalled[this.#at] = doc.toString();
    if (this.#at + direction in this.#recalled) replaceText(this.view, this.#recalled[(this.#at += direction)]);
    return true;
  }

  /** On an empty line, Tab moves on through the page. */
  #complete() {
    const { doc, selection } = this.view.state;
    const { head } = selection.main;
    const before = doc.sliceString(doc.lineAt(head).from, head);
    const offer = (/** @type {{word?: string, candidates?: string[] | null}} */ { word = "", candidates }) => {
      if (!candidates?.length || doc !== this.view.state.doc) return;
      let insert = candidates[0];
      while (!candidates.every((each) => each.startsWith(insert))) insert = insert.slice(0, -1);
      part("candidates").textContent = candidates.length > 1 ? candidates.join("  ") : "";
      const from = head - word.length;
      if (insert.length < word.length) return;
      this.view.dispatch({ changes: { from, to: head, insert }, selection: { anchor: from + insert.length } });
    };
    if (before.trim()) this.#engine.call("complete", before).then(offer, faultOf);
    return before.trim() !== "";
  }
}

/** @param {Block} block */
function drawBlock({ sign, text }) {
  if (!sign) return html("pre", {}, terminalLines(text.replace(/\n$/, "")));
  return html("pre", { class: "echo" }, html("span", { class: "sign" }, sign), highlighted(text));
}
