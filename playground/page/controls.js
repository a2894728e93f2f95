// The form under the editor: the machine, the program's params and inputs, and its files.

/** @import {Description, Field, Program} from "./types.js" */
import catalog from "built:catalog";
import { html, icon, part, render } from "./parts.js";

/** @type {Record<string, string>} */
const meanings = {
  model: "Who may read or write one cell at the same time",
  machine: "The network that the program runs on",
  procs: "How many nodes, or processors, share the work",
  layout: "Where the cells live on the network",
  seed: "Fixes random inputs, arbitrary writes and the hash layout",
  fail: "Links to take out of the network",
  window: "The steps, or the times, that the replay shows in detail",
  input: "A JSON file of yours, with values for several params and inputs",
  tc: "The price of a unit of work in an spmd block",
  ts: "The price of starting a message",
  th: "The price of a hop",
  tw: "The price of a word",
  g: "BSP's price of a word of h, or LogP's gap",
  l: "BSP's price of a barrier, or LogP's latency",
  o: "LogP's overhead",
  switching: "Cut through, or store and forward",
};

export class Controls {
  /** @type {Description | undefined} as of the last time that the program had no errors */
  description;
  /** The setting that the last run's fault was about. */
  blamed = "";

  /**
   * @param {() => Program} program
   * @param {{typed: () => void, chosen: () => void}} on told of each keystroke, and of a finished change
   */
  constructor(program, on) {
    this.program = program;
    this.on = on;
    const form = part("controls");
    form.addEventListener("input", ({ target }) => {
      const { name, value } = /** @type {HTMLInputElement} */ (target);
      const [map, key] = this.#placeOf(name);
      if (value === "") map.delete(key);
      else map.set(key, value);
      if (name === "machine" && value === "") for (const needsOne of ["layout", "fail"]) map.delete(needsOne);
      this.draw();
      on.typed();
      // The control of a name that the program lacks goes once it is empty, and so reports no change.
      if (!form.querySelector(`[name="${CSS.escape(name)}"]`)) on.chosen();
    });
    form.addEventListener("change", () => on.chosen());
    form.addEventListener("submit", (event) => event.preventDefault());
  }

  /**
   * @param {string} name of a control
   * @returns {[Map<string, string>, string]}
   */
  #placeOf(name) {
    const { settings, values } = this.program();
    return name.startsWith("set.") ? [values, name.slice("set.".length)] : [settings, name];
  }

  draw() {
    const { settings, values, files } = this.program();
    const { model, spmd, fields = [] } = this.description ?? {};
    const machines = catalog.machines.filter((name) => spmd || name !== "logp");
    const noLayout = !settings.has("layout") && (spmd || !settings.has("machine"));
    render(part("machine-controls"), [
      this.#choice("Model", "model", `${model || "crew"} (${model ? "its own" : "default"})`, catalog.models),
      this.#choice("Machine", "machine", spmd ? "complete" : "PRAM", machines),
      this.#entry("Nodes", "procs", spmd || settings.has("machine") ? "default" : "any"),
      this.#choice(
        "Layout",
        "layout",
        "hash",
        catalog.layouts.filter((name) => name !== "hash"),
        noLayout,
      ),
      this.#entry("Seed", "seed", "1"),
    ]);
    const unused = [...values.keys()].filter((name) => !fields.some((field) => field.name === name));
    render(part("data-controls"), [
      ...fields.map((field) => this.#field(field)),
      ...unused.map((name) =>
        this.description
          ? this.#entry(`${name} (not in the program; clear it)`, `set.${name}`, "", "wide unused")
          : this.#entry(name, `set.${name}`, "", "wide"),
      ),
    ]);
    render(
      part("file-list"),
      [...files.keys()].map((name) => this.#file(name)),
    );
    const prices = Object.entries(catalog.prices).filter(([name]) => name !== "switching");
    const more = [
      ...prices.map(([name, usual]) => this.#entry(name, name, String(usual), "price")),
      this.#choice("Switching", "switching", "cut", ["store"]),
      this.#entry("Machine, with its shape", "machine", "as in torus:4x4x4", "wide"),
      this.#entry("Failed links", "fail", "as in 0-1,5-6", "wide"),
      this.#entry("Window of the replay", "window", "as in 100..200", "wide"),
      this.#entry("File of values", "input", "as in data.json", "wide"),
    ];
    render(part("more-controls"), more);
    const hidden = [...settings].filter(([name]) => !["model", "machine", "procs", "layout", "seed"].includes(name));
    part("more-set").textContent = hidden.map((pair) => pair.join(" ")).join(", ");
    if (hidden.some(([name]) => name === this.blamed)) part("more").setAttribute("open", "");
    const all = [...settings].map((pair) => pair.join(" ")).concat([...values].map((pair) => pair.join(" = ")));
    part("all-set").textContent = all.join(", ");

    for (const control of /** @type {NodeListOf<HTMLInputElement>} */ (part("controls").querySelectorAll("[name]"))) {
      const [map, key] = this.#placeOf(control.name);
      if (control.value !== (map.get(key) ?? "")) control.value = map.get(key) ?? "";
    }
  }

  /**
   * @param {string} label
   * @param {string} name
   * @param {string} usual what holds if nothing is chosen
   * @param {string[]} options
   * @param {boolean} [disabled]
   */
  #choice(label, name, usual, options, disabled) {
    const chosen = this.program().settings.get(name);
    const all = chosen && !options.includes(chosen) ? [...options, chosen] : options;
    const attributes = { name, disabled: disabled && "", "aria-invalid": name === this.blamed && "true" };
    return html(
      "label",
      { class: name, title: meanings[name] },
      html("span", {}, label),
      html(
        "select",
        attributes,
        html("option", { value: "" }, usual),
        all.map((each) => html("option", {}, each)),
      ),
    );
  }

  /**
   * @param {string} label
   * @param {string} name
   * @param {string} placeholder
   * @param {string} [style]
   */
  #entry(label, name, placeholder, style = name) {
    const plain = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
    return html(
      "label",
      { class: style, title: meanings[name] },
      html("span", {}, label),
      html("input", { name, placeholder, ...plain, "aria-invalid": name === this.blamed && "true" }),
    );
  }

  /** @param {Field} field */
  #field({ name, input, type, default: usual }) {
    const placeholder = usual || (input ? `random; or ${type.includes("[") ? "[3, 1, 4]" : "a value"}, or @FILE` : "");
    return this.#entry(input ? `${name}: ${type}` : name, `set.${name}`, placeholder, input ? "wide data" : "data");
  }

  /** @param {string} name */
  #file(name) {
    const remove = () => {
      const program = this.program();
      program.files = new Map([...program.files].filter(([other]) => other !== name));
      for (const [key, value] of program.values) if (value.split(":")[0] === `@${name}`) program.values.delete(key);
      if (program.settings.get("input") === name) program.settings.delete("input");
      this.draw();
      this.on.typed();
    };
    const button = html("button", { type: "button", "aria-label": `Remove ${name}`, click: remove }, icon("close"));
    return html("span", { class: "file" }, html("span", {}, name), button);
  }
}
