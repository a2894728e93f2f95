// Starts the page, and shows the screen that the address names.
//
// Each screen keeps its state while another is on show. All that knows what a program means is Go code
// in a worker: see engine.js.

import { load } from "./engine.js";
import { listenForFiles } from "./files.js";
import { Gallery } from "./gallery.js";
import { Manual } from "./manual.js";
import { closeDialog, part } from "./parts.js";
import { storage } from "./storage.js";
import { Prompt } from "./prompt.js";
import { Tutorial } from "./tutorial.js";
import { Workbench } from "./workbench.js";

/**
 * @typedef {object} Screen
 * @property {(link: URLSearchParams) => unknown} show
 * @property {() => void} [stop]
 * @property {(event: KeyboardEvent) => unknown} [shortcut] takes a key with Ctrl, and says whether it is one of its own
 * @property {(files: import("./types.js").Files) => boolean} [take] says whether it keeps dropped files for itself
 */

const recovered = storage.recover();
const workbench = new Workbench();

/** @type {Record<string, Screen>} */
const screens = {
  prompt: new Prompt(() => workbench.filesWithProgram()),
  tutorial: new Tutorial(),
  exercises: new Gallery(),
  manual: new Manual(),
  editor: workbench,
};
let screen = screens.editor;

/** @param {string} name */
function reveal(name) {
  screen = screens[name];
  for (const each in screens) {
    part(`${each}-screen`).hidden = each !== name; // were its id the fragment, the browser would move the focus
    part(`to-${each}`).ariaCurrent = each === name ? "page" : null;
  }
  closeDialog();
}

async function followAddress() {
  const link = new URLSearchParams(location.hash.slice(1));
  const name = Object.keys(screens).find((each) => link.has(each)) ?? "editor";
  if (name === "editor") load("first").catch(() => {}); // the first call reports it
  document.body.classList.toggle("embedded", link.has("embed"));
  document.title = `${part(`to-${name}`).textContent} · pram playground`;
  reveal(name);
  await recovered;
  screens[name].show(link);
}

function switchTheme() {
  const { style } = document.documentElement;
  const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const wanted = (style.colorScheme || usual) === "dark" ? "light" : "dark";
  style.colorScheme = wanted === usual ? "" : wanted;
  storage.write("theme", style.colorScheme || undefined);
}

addEventListener("hashchange", ({ newURL }) => {
  // The editor may have written its own address before this event came.
  if (location.href !== newURL) history.replaceState(null, "", newURL);
  followAddress();
});
addEventListener("keydown", (event) => {
  if (part("dialog").hasAttribute("open")) return;
  if (event.key === "Escape" && !event.defaultPrevented) screen.stop?.();
  else if ((event.ctrlKey || event.metaKey) && screen.shortcut?.(event)) event.preventDefault();
});
listenForFiles((files) => {
  if (screen.take?.(files)) return;
  if (screen !== workbench) history.pushState(null, "", "#");
  reveal("editor");
  workbench.receive(files);
});
part("theme").onclick = switchTheme;
part("dialog-close").onclick = closeDialog;
part("dialog").onmousedown = ({ target }) => target === part("dialog") && closeDialog(); // on its backdrop
document.documentElement.style.colorScheme = storage.read("theme") ?? "";
followAddress();
