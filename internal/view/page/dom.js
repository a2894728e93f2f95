// Builds elements. Strings always become text nodes, so nothing from a program is read as markup.

/** @typedef {Node | string | false | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: Event) => void)>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes a function listens to the event of that name; false and undefined are left out
 * @param {(Child | Child[])[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value !== undefined) element.setAttribute(name, String(value));
  }
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...(Child | Child[])} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...(Child | Child[])} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * A drawing whose unit is a sixteenth of the page's font size, so that it grows with the text.
 * @param {number} width
 * @param {number} height
 * @param {string} description
 * @param {...(Child | Child[])} children
 */
export function figure(width, height, description, ...children) {
  const size = { viewBox: `0 0 ${width} ${height}`, style: `width: ${width / 16}rem` };
  return svg("svg", { class: "figure", role: "group", "aria-label": description, ...size }, ...children);
}

/**
 * @param {number} x
 * @param {number} y the middle of the text
 * @param {string} style
 * @param {string} text
 */
export function label(x, y, style, text) {
  return svg("text", { x, y, class: style }, text);
}

/**
 * Joins the names whose condition holds.
 * @param {string} always
 * @param {Record<string, unknown>} conditions
 */
export function classes(always, conditions) {
  return [always, ...Object.keys(conditions).filter((name) => conditions[name])].join(" ");
}

/**
 * The attributes that make a shape a button.
 * @param {string} key finds the shape again after a redraw, to give the focus back
 * @param {() => void} action
 * @returns {Attributes}
 */
export function pressable(key, action) {
  const keydown = (/** @type {Event} */ event) => {
    if (event instanceof KeyboardEvent && event.key === "Enter") action();
  };
  return { "data-key": key, role: "button", tabindex: 0, click: action, keydown };
}

/**
 * A button that is on or off.
 * @param {string} text
 * @param {boolean} on
 * @param {() => void} click
 * @param {string} [key]
 */
export function chip(text, on, click, key = text) {
  return html("button", { class: "chip", "aria-pressed": String(on), "data-key": key, click }, text);
}

/** @param {...(Child | Child[])} children */
export function toolbar(...children) {
  return html("div", { class: "toolbar" }, ...children);
}

/** @param {...(Child | Child[])} children */
export function caption(...children) {
  return html("p", { class: "caption" }, ...children);
}

/** @param {Record<string, string>} meanings by the style of the swatch */
export function legend(meanings) {
  const keys = Object.entries(meanings).map(([style, text]) => html("span", {}, html("i", { class: style }), text));
  return html("span", { class: "legend" }, keys);
}

/**
 * @param {string[]} headings
 * @param {Element[]} rows
 */
export function table(headings, rows) {
  const head = headings.map((text) => html("th", {}, text));
  return html("table", {}, html("thead", {}, html("tr", {}, head)), html("tbody", {}, rows));
}

/**
 * @param {Child[]} cells
 * @param {Attributes} [attributes]
 */
export function row(cells, attributes = {}) {
  const columns = cells.map((cell) => html("td", {}, cell));
  return html("tr", attributes, columns);
}
