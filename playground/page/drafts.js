// Keeps drafts in the browser. A draft is written at every keystroke, under a key of its own. A tab writes
// only over the revision that it has seen: if another tab was there since, it goes on in a copy. Files may be
// large, and so lie in IndexedDB alone, under the draft's id.

/** @import {Files, Program} from "./types.js" */
import { createStore, del, get, set } from "idb-keyval";
import { storage } from "./storage.js";

const shelf = createStore("pram", "files");

/** @type {WeakMap<Program, {what: unknown[], done: Promise<boolean>}>} its id and files, when they last went on the shelf */
const shelved = new WeakMap();

export function newId() {
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}

/**
 * @param {string} id
 * @returns {(Program & {hasFiles: boolean}) | undefined} without its files
 */
function read(id) {
  const stored = storage.read(`draft.${id}`);
  if (typeof stored?.text !== "string") return undefined;
  return { ...stored, id, settings: new Map(stored.settings), values: new Map(stored.values), files: new Map() };
}

/** All drafts, the latest first, without their files. */
export function listDrafts() {
  const all = storage.keys("draft.").flatMap((key) => read(key.slice("draft.".length)) ?? []);
  return all.sort((a, b) => (b.saved ?? 0) - (a.saved ?? 0));
}

/**
 * @param {string | undefined} id
 * @returns {Promise<Program | undefined>}
 */
export async function openDraft(id) {
  const draft = id === undefined ? undefined : read(id);
  const stored = draft?.hasFiles && (await get(draft.id ?? "", shelf).catch(() => undefined));
  if (draft && stored)
    [draft.files, draft.handout] = [blobsOf(stored.files), stored.handout && blobsOf(stored.handout)];
  if (draft) shelved.set(draft, { what: [id, draft.files, draft.handout], done: Promise.resolve(true) });
  return draft;
}

/**
 * Gives the program an id if it needs one. Its maps of files are replaced, never changed.
 * @param {Program} program
 * @returns {{copied: boolean, done: Promise<boolean>}}
 */
export function saveDraft(program) {
  const stored = program.id === undefined ? undefined : read(program.id);
  const copied = stored !== undefined && stored.revision !== program.revision;
  if (copied) program.name = `${program.name.replace(/_copy$/, "")}_copy`;
  if (copied || !stored) program.id = newId();

  const { id = "", name, text, settings, values, files, exercise, handout } = program;
  const [revision, saved, hasFiles] = [newId(), Date.now(), files.size > 0 || handout !== undefined];
  const draft = { name, text, settings: [...settings], values: [...values], exercise, revision, saved, hasFiles };
  if (!storage.write(`draft.${id}`, draft)) return { copied, done: Promise.resolve(false) };
  Object.assign(program, { revision, saved });
  const done = Promise.all([!hasFiles || shelve(program), storage.settled]);
  return { copied, done: done.then(([worked]) => worked) };
}

/** @param {Program} program */
function shelve(program) {
  const { id = "", files, handout } = program;
  const [what, last] = [[id, files, handout], shelved.get(program)];
  const write = async () => {
    if ((await last?.done) && last?.what.every((same, k) => same === what[k])) return true;
    await set(id, { files: await bytesOf(files), handout: handout && (await bytesOf(handout)) }, shelf);
    return true;
  };
  const done = write().catch(() => false);
  shelved.set(program, { what, done });
  return done;
}

/**
 * Safari stores no blobs in a private window.
 * @param {Files} files
 */
function bytesOf(files) {
  return Promise.all([...files].map(async ([name, blob]) => [name, await blob.arrayBuffer()]));
}

/** @param {[string, ArrayBuffer][]} stored */
function blobsOf(stored) {
  return new Map(stored.map(([name, bytes]) => [name, new Blob([bytes])]));
}

/** @param {string} id */
export async function deleteDraft(id) {
  const hadFiles = read(id)?.hasFiles;
  storage.write(`draft.${id}`, undefined);
  if (hadFiles) await del(id, shelf).catch(() => {}); // they are only in the way
}
