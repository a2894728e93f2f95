// Runs one of the Go programs, and is the `host` of ../internal/worker. engine.js is its other side.

import "built:go";

/** @type {any} the worker's globals, which the types of a page do not have */
const scope = globalThis;
const mostFetched = 64 << 20;

/** @type {Promise<(call: object) => void>} */
let started;
/** @type {WebAssembly.Memory} */
let memory;

scope.onmessage = async (/** @type {MessageEvent} */ { data }) => {
  try {
    if (data.module) await (started = start(data));
    else (await started)(callOf(data));
  } catch (error) {
    scope.postMessage({ kind: "crash", text: String(error) });
  }
};

/** @param {{module: WebAssembly.Module, room: number}} first message, with the bytes of memory to begin with */
async function start({ module, room }) {
  const go = new scope.Go();
  const instance = await WebAssembly.instantiate(module, go.importObject);
  memory = /** @type {WebAssembly.Memory} */ (instance.exports.mem);
  try {
    memory.grow(Math.max(0, room - memory.buffer.byteLength) >> 16);
  } catch {
    // A small device may still have enough for small runs.
  }
  scope.goExports = instance.exports; // for the loops that the engine compiles
  let lastWords = "";
  scope.fs.writeSync = (/** @type {number} */ _, /** @type {Uint8Array} */ bytes) => {
    if (lastWords.length < 300) lastWords += new TextDecoder().decode(bytes);
    return bytes.length;
  };
  go.exit = () => scope.postMessage({ kind: "crash", text: lastWords });
  return new Promise((ready, fail) => {
    const emit = (/** @type {string} */ kind, /** @type {string} */ text) => scope.postMessage({ kind, text });
    scope.host = { ready, emit, fetch: fetchFile };
    go.run(instance).catch(fail);
  });
}

/** @param {{method: string, request: string, files: Map<string, Blob>, running?: string}} call */
function callOf({ method, request, files, running }) {
  return {
    method,
    request,
    names: [...files.keys()],
    read: (/** @type {string} */ name) => new Uint8Array(new scope.FileReaderSync().readAsArrayBuffer(files.get(name))),
    stopped: () => running !== undefined && !exists(running),
    end: (/** @type {string} */ kind, /** @type {string} */ text) =>
      scope.postMessage({ kind, text, heap: memory.buffer.byteLength }),
  };
}

/**
 * The page stops a call by revoking the address of a blob. That is the one signal that a busy worker can
 * see, since shared memory needs headers that a plain server does not send.
 * @param {string} address
 */
function exists(address) {
  const request = new XMLHttpRequest();
  request.open("GET", address, false);
  try {
    request.send();
    return request.status === 200;
  } catch {
    return false;
  }
}

/**
 * @param {string} address
 * @returns {Promise<Uint8Array | string | null>} the file, or what went wrong, or null if there is none
 */
async function fetchFile(address) {
  try {
    const response = await fetch(address, { mode: "same-origin", cache: "no-cache" });
    // Some servers answer with a page of their own, or with 403, for a file that they do not have.
    const isPage = response.headers.get("Content-Type")?.startsWith("text/html");
    if ([403, 404].includes(response.status) || (response.ok && isPage)) return null;
    if (!response.ok) return `the server answered ${response.status}`;
    let size = 0;
    const limit = new TransformStream({
      transform: (part, out) => ((size += part.length) > mostFetched ? out.error() : out.enqueue(part)),
    });
    const bytes = await new Response(response.body?.pipeThrough(limit)).arrayBuffer().catch(() => undefined);
    if (bytes) return new Uint8Array(bytes);
    return size > mostFetched ? `it is larger than ${mostFetched >> 20} MB` : "the connection broke";
  } catch {
    return "the server cannot be reached, or leads to another host";
  }
}
