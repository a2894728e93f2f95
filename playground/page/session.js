// What the prompt has been through. A new worker catches up by running the entries again, so they are kept
// with the tab, where they outlast a reload.

/** @import {Files} from "./types.js" */
import { pack, unpack } from "./link.js";
import { storageOfTab } from "./storage.js";

const mostKeptFile = 1 << 20;
const mostShown = 1 << 19; // letters of the transcript

/** @typedef {{text: string, files: Files, packed?: string[][]}} Entry with the files that it read, as they were then */
/** @typedef {{sign?: string, text: string}} Block a line that was typed at a sign, or else what was printed */

export class Session {
  /** @type {Entry[]} */
  entries = [];
  /** @type {Block[]} */
  transcript = [];

  async restore() {
    const { entries = [], transcript = [] } = storageOfTab.read("session") ?? {};
    for (const { text, packed } of entries) {
      const files = new Map();
      for (const [name, contents] of packed) files.set(name, await unpack(contents, { left: mostKeptFile }));
      this.entries.push({ text, files, packed });
    }
    this.transcript = transcript;
  }

  /** @param {Block} block */
  show(block) {
    const last = this.transcript.at(-1);
    if (last && !last.sign && !block.sign) block = { text: this.transcript.pop()?.text + block.text };
    this.transcript.push(block);
    let room = mostShown - block.text.length;
    const tooOld = this.transcript.slice(0, -1).findLastIndex(({ text }) => (room -= text.length + 100) < 0);
    this.transcript.splice(0, tooOld + 1);
  }

  /** @returns whether a reload will find it. It finds the whole session or none. */
  async keep() {
    const fits = this.entries.every(({ files }) => [...files.values()].every(({ size }) => size <= mostKeptFile));
    for (const entry of fits ? this.entries : []) {
      entry.packed ??= await Promise.all([...entry.files].map(async ([name, file]) => [name, await pack(file)]));
    }
    const entries = this.entries.map(({ text, packed }) => ({ text, packed }));
    if (fits && storageOfTab.write("session", { entries, transcript: this.transcript })) return true;
    storageOfTab.write("session", undefined);
    return false;
  }
}
