// Links, whose fragment holds a program with its settings, so that no server sees it.
// docs/instructors/hosting.md lists the keys. Whatever is in a link is untrusted.

/** @import {Program, Source} from "./types.js" */
import catalog from "built:catalog";
import { Failure } from "./engine.js";

const settingNames = [
  ...["model", "machine", "procs", "layout", "seed", "fail", "input", "window"],
  ...Object.keys(catalog.prices),
];

const mostUnpacked = 1 << 20; // bytes, of all that a link holds
const mostLinkedFile = 32 << 10;

const welcome = `# Prefix sums by doubling.
model erew
param n = 8
input A: int[n] = [i + 1 for i in 0..<n]
output S = A

for h in 0..<log2(n) {
  pardo i in 2^h..<n {
    S[i] += S[i - 2^h]
  }
}
`;

export const examples = [
  { name: "doubling", summary: "Start here: prefix sums in a few lines.", text: welcome },
  ...catalog.examples,
].map((example) => ({ ...example, spmd: example.name.startsWith("spmd/"), name: example.name.replace("spmd/", "") }));

/**
 * @param {string} name
 * @param {string} text
 * @returns {Program}
 */
export function newProgram(name, text) {
  return { name: cleanName(name), text, settings: new Map(), values: new Map(), files: new Map() };
}

/** @param {string} name */
export function cleanName(name) {
  const letters = name.replace(/\.pram$/i, "").replace(/[^\p{L}\p{N}_-]+/gu, "_");
  return [...letters].slice(0, 60).join("") || "main";
}

/**
 * Reads the arguments of `pram run`, after the program's name.
 * @param {string} line
 * @returns {Pick<Program, "settings" | "values"> | undefined} unless it has a flag that the page does not
 */
export function readArguments(line) {
  const words = (line.match(/(?:'[^']*'|"[^"]*"|\S)+/g) ?? []).map((word) => word.replace(/'([^']*)'/g, "$1"));
  const [settings, values] = [new Map(), new Map()];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const [, flag, name, value] = /^(--)?([^=]*)(?:=(.*))?$/.exec(word) ?? [];
    if (flag ? !settingNames.includes(name) : value === undefined) return undefined;
    if (flag) settings.set(name, value ?? words.shift() ?? "");
    else values.set(name, value);
  }
  return { settings, values };
}

/**
 * The program of a link. An exercise is not looked up yet.
 * @param {URLSearchParams} link
 */
export async function programOf(link) {
  const room = { left: mostUnpacked };
  const [code, name] = [link.get("code"), link.get("example")];
  const example = examples.find((each) => each.name === name?.replace("spmd/", ""));
  if (code === null && !example) throw new Failure(`There is no example \`${name?.slice(0, 60)}\`.`);
  const text = code === null ? (example?.text ?? "") : await (await unpack(code, room)).text();
  const program = newProgram(link.get("name") ?? example?.name ?? "shared", text.replace(/\r\n?/g, "\n"));
  const mostKeys = 200;
  if (link.size > mostKeys) throw new Failure(`This link has more than ${mostKeys} settings.`);
  for (const [key, value] of link) {
    if (settingNames.includes(key)) program.settings.set(key, value);
    else if (key.startsWith("set.")) program.values.set(key.slice("set.".length), value);
    else if (key.startsWith("file.")) program.files.set(key.slice("file.".length), await unpack(value, room));
  }
  return program;
}

/**
 * A program as the Go code takes it.
 * @param {Program} program
 */
export function requestOf({ name, text, settings, values }) {
  return { name: `${name}.pram`, text, settings: Object.fromEntries(settings), values: Object.fromEntries(values) };
}

/**
 * @param {Program} program
 * @param {string} [position] of the replay
 * @returns {Promise<{link: URLSearchParams, leftOut: string[]}>} with the names of files that are too large for it
 */
export async function linkTo(program, position) {
  const link = exerciseLink(program);
  const example = examples.find(({ name, text }) => name === program.name && text === program.text);
  if (example) link.set("example", example.name);
  else link.set("name", program.name);
  for (const [name, value] of program.settings) if (value) link.set(name, value);
  for (const [name, value] of program.values) if (value) link.set(`set.${name}`, value);
  if (position) link.set("replay", position);
  const leftOut = [];
  for (const [name, file] of program.files) {
    if (file.size > mostLinkedFile) leftOut.push(name);
    else link.set(`file.${name}`, await pack(file));
  }
  // The code comes last, so that its checksum tells if the link is cut short.
  if (!example) link.set("code", await pack(new Blob([program.text])));
  return { link, leftOut };
}

/** @param {Program} program */
function exerciseLink({ exercise }) {
  const link = new URLSearchParams();
  const place = exercise?.source.shipped ?? exercise?.source.address;
  if (place) link.set("exercise", place);
  if (exercise?.source.address) link.set("problem", exercise.problem);
  return link;
}

/**
 * @param {string} place the name of a shipped exercise, or an address
 * @returns {Source}
 */
export function sourceOf(place) {
  if (/^\w+$/.test(place)) return { shipped: place };
  const address = URL.parse(place, location.href);
  if (!address || address.protocol !== location.protocol || address.host !== location.host || address.username) {
    throw new Failure(
      "This link names a handout on another site, which the playground does not fetch. " +
        "Download the handout, and drop it on this page.",
    );
  }
  return { address: address.origin + address.pathname + address.search };
}

/** @param {URLSearchParams} link */
export function fragmentOf(link) {
  const readable = String(link).replace(/%(2F|2C|3A|40)/g, decodeURIComponent);
  return `#${readable.replace(/=(?=&|$)/g, "")}`;
}

/** @param {Blob} blob */
export async function pack(blob) {
  const bytes = await new Response(blob.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const letters = Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join("");
  return btoa(letters).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * @param {string} text
 * @param {{left: number}} room
 */
export async function unpack(text, room) {
  const parts = [];
  try {
    const bytes = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (c) => c.charCodeAt(0));
    // Small pieces, since each is unpacked whole before its size is known.
    const pieces = new ReadableStream({
      start(out) {
        for (let at = 0; at < bytes.length; at += 1024) out.enqueue(bytes.subarray(at, at + 1024));
        out.close();
      },
    });
    const reader = pieces.pipeThrough(new DecompressionStream("deflate")).getReader();
    for (let part = await reader.read(); !part.done && room.left >= 0; part = await reader.read()) {
      parts.push(part.value);
      room.left -= part.value.length;
    }
  } catch {
    throw new Failure("This link is damaged: perhaps it was cut short when it was copied.");
  }
  if (room.left < 0) throw new Failure(`This link holds more than ${mostUnpacked >> 20} MB.`);
  return new Blob(parts);
}
