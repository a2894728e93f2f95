// Calls the Go code, which runs in a worker. Calls wait their turn.
//
// Stop first asks the call to end, so that it can say how far it came. If it does not, the worker is
// ended, and the next call starts another.

/** @import {Fault, Files} from "./types.js" */
import catalog from "built:catalog";

const patience = 1500; // milliseconds between asking and ending
const roomyHeap = 384 << 20; // half of it is set aside for compiled loops, and mostly untouched

/**
 * @typedef {object} Options
 * @property {Files} [files]
 * @property {AbortSignal} [signal] of Stop
 * @property {Record<string, (value: any) => void>} [on] hears the call's events
 */

/** The error of a call, or of anything else that the user should hear about. */
export class Failure extends Error {
  /** @param {Fault | string} fault */
  constructor(fault) {
    super(typeof fault === "string" ? fault : fault.message);
    /** @type {Fault} */
    this.fault = typeof fault === "string" ? { kind: "input", message: fault, text: fault } : fault;
  }
}

/** @param {unknown} error */
export function faultOf(error) {
  if (error instanceof Failure) return error.fault;
  throw error;
}

export function stopped() {
  return new Failure({ kind: "limit", message: "stopped", text: "Stopped.\n", stopped: true });
}

/** @type {Map<string, Promise<WebAssembly.Module>>} */
const modules = new Map();

/**
 * Fetches, unpacks and compiles a program at once, for all its workers.
 * @param {"first" | "second"} name
 */
export function load(name) {
  const compile = async () => {
    try {
      const response = await fetch(catalog.files[name]);
      if (!response.ok) throw new Error(`the server answered ${response.status}`);
      const unpacked = response.body?.pipeThrough(new DecompressionStream("gzip"));
      const headers = { "Content-Type": "application/wasm" };
      return await WebAssembly.compileStreaming(new Response(unpacked, { headers }));
    } catch (error) {
      modules.delete(name);
      if (location.protocol === "file:") throw new Failure("The playground must be opened from a web server.");
      throw new Failure(`pram could not be loaded (${error}). Check the connection and try again, or reload the page.`);
    }
  };
  const module = modules.get(name) ?? compile();
  modules.set(name, module);
  return module;
}

export class Engine {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** Whether a worker starts with room for a large run. Growing by steps makes the browser collect its own garbage. */
  roomy = false;

  /**
   * @param {"first" | "second"} program
   * @param {{lost?: () => void, on?: Options["on"]}} [lasting] for a worker that holds a state: it is never ended
   *   just to free its memory, and may send events between calls
   */
  constructor(program, lasting) {
    this.program = program;
    this.lasting = lasting;
  }

  /**
   * @param {string} method
   * @param {unknown} request
   * @param {Options} [options]
   * @returns {Promise<any>}
   */
  call(method, request, options = {}) {
    const { signal } = options;
    const ready = Promise.all([load(this.program), this.#queue]);
    const turn = new Promise((resolve, reject) => {
      if (signal?.aborted) reject(stopped());
      signal?.addEventListener("abort", () => reject(stopped()));
      ready.then(resolve, reject);
    });
    const answer = turn.then(([module]) => this.#send(module, method, request, options));
    this.#queue = Promise.allSettled([this.#queue, answer]).then(() => {});
    return answer;
  }

  /**
   * @param {WebAssembly.Module} module
   * @param {string} method
   * @param {unknown} request
   * @param {Options} options
   */
  #send(module, method, request, { files = new Map(), signal, on }) {
    if (signal?.aborted) throw stopped();
    if (!this.#worker) {
      this.#worker = new Worker(catalog.files.worker);
      this.#worker.postMessage({ module, room: this.roomy ? roomyHeap : 0 });
    }
    const worker = this.#worker;
    const running = signal && URL.createObjectURL(new Blob(["running"]));
    const over = new AbortController();
    const answer = new Promise((resolve, reject) => {
      const lose = (/** @type {Failure} */ failure) => {
        this.#end();
        reject(failure);
      };
      const stop = () => {
        URL.revokeObjectURL(running ?? "");
        setTimeout(() => over.signal.aborted || lose(stopped()), patience);
      };
      signal?.addEventListener("abort", stop, { signal: over.signal });
      worker.onerror = (event) => {
        event.preventDefault();
        lose(crash(event.message ?? "its worker could not be loaded"));
      };
      worker.onmessage = ({ data: { kind, text, heap } }) => {
        if (kind === "crash") return lose(crash(text));
        if (heap > roomyHeap && !this.lasting) this.#end(); // WebAssembly never gives memory back
        if (kind === "reply") resolve(JSON.parse(text));
        else if (kind === "fault") reject(new Failure(JSON.parse(text)));
        else (on?.[kind] ?? this.lasting?.on?.[kind])?.(JSON.parse(text));
      };
      worker.postMessage({ method, request: JSON.stringify(request), files, running });
    });
    return answer.finally(() => {
      over.abort();
      URL.revokeObjectURL(running ?? "");
    });
  }

  #end() {
    if (this.#worker) this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker?.terminate();
    this.#worker = undefined;
    this.lasting?.lost?.();
  }
}

/** @param {string} cause */
function crash(cause) {
  let message = `pram failed, and your program is not at fault: ${cause}`;
  if (/out of memory/i.test(cause)) message = "this needs more memory than the playground has; try a smaller size";
  if (/call stack|recursion/i.test(cause)) message = "this program nests too deeply for a browser";
  return new Failure({ kind: "limit", message, text: `\x1b[1;31mlimit reached\x1b[0m\x1b[1m: ${message}\x1b[0m\n` });
}
