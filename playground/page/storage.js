// What the page keeps in the browser.

import { createStore, del, entries, set } from "idb-keyval";

/** A storage of the browser's, which it may refuse, as it does in some frames or when the disk is full. */
class Store {
  /** @param {"localStorage" | "sessionStorage"} name */
  constructor(name) {
    this.name = name;
  }

  /** @param {string} key */
  read(key) {
    try {
      return JSON.parse(window[this.name].getItem(`pram.${key}`) ?? "null") ?? undefined;
    } catch {
      return undefined;
    }
  }

  /**
   * @param {string} key
   * @param {unknown} value undefined removes it
   * @returns whether that worked
   */
  write(key, value) {
    try {
      if (value === undefined) window[this.name].removeItem(`pram.${key}`);
      else window[this.name].setItem(`pram.${key}`, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  }

  /** @param {string} start */
  keys(start) {
    try {
      return Object.keys(window[this.name]).flatMap((key) => (key.startsWith(`pram.${start}`) ? [key.slice(5)] : []));
    } catch {
      return [];
    }
  }
}

/**
 * localStorage is written at once, so it misses no keystroke before a reload. But it may reach the disk many seconds
 * later, and a crash loses all since. So each value also goes to IndexedDB, with a stamp that tells which is newer.
 */
class LastingStore extends Store {
  #copies = createStore("pram-copies", "copies");
  /** @type {Promise<unknown>} until the last write would outlast a crash */
  settled = Promise.resolve();

  async recover() {
    try {
      const copies = await entries(this.#copies);
      for (const [key, { value, stamp }] of copies.sort(([, a], [, b]) => a.stamp - b.stamp)) {
        if (stamp > (this.read("stamp") ?? 0) && super.write(String(key), value)) super.write("stamp", stamp);
      }
    } catch {
      // A browser that refuses IndexedDB has no copies.
    }
  }

  /**
   * @override
   * @param {string} key
   * @param {unknown} value
   */
  write(key, value) {
    if (!super.write(key, value)) return false;
    const stamp = Math.max(Date.now(), (this.read("stamp") ?? 0) + 1);
    super.write("stamp", stamp);
    const copy = async () => (value === undefined ? del(key, this.#copies) : set(key, { value, stamp }, this.#copies));
    this.settled = copy().catch(() => {}); // the first write has worked
    return true;
  }
}

export const storage = new LastingStore("localStorage");
export const storageOfTab = new Store("sessionStorage");
