// Small helpers for numbers, and for putting them into words.

const digits = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 15 });
const rounded = new Intl.NumberFormat("en-US", { maximumFractionDigits: 3 });

/** @param {number} x */
export function number(x) {
  return (Math.abs(x) < 0.1 ? digits : rounded).format(Math.abs(x) < 0.1 ? Number(x.toPrecision(3)) : x);
}

/**
 * @param {number} n
 * @param {string} noun
 */
export function count(n, noun) {
  return `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
}

/** @param {number} n */
export function upTo(n) {
  return Array.from({ length: n }, (_, k) => k);
}

/**
 * @param {number} x
 * @param {number} low
 * @param {number} high
 */
export function clamp(x, low, high) {
  return Math.max(low, Math.min(x, high));
}

/**
 * The largest of some numbers, and at least a floor.
 * @param {number[]} numbers
 * @param {number} [floor]
 */
export function largest(numbers, floor = 0) {
  return numbers.reduce((a, b) => Math.max(a, b), floor);
}

/**
 * Round numbers for an axis: about as many as asked for.
 * @param {number} low
 * @param {number} high
 * @param {number} wanted
 * @param {number} [finest] the least distance between two
 */
export function ticks(low, high, wanted, finest = 0) {
  if (high <= low) return [low];
  const rough = Math.max((high - low) / wanted, finest);
  const power = 10 ** Math.floor(Math.log10(rough));
  const gap = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(low / gap);
  return upTo(Math.floor(high / gap) - first + 1).map((k) => (first + k) * gap + 0);
}

/**
 * @param {string} text
 * @param {number} most characters
 */
export function shorten(text, most) {
  return text.length <= most ? text : `${text.slice(0, Math.max(1, most - 1))}…`;
}
