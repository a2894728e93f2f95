// The recording, as recording.go describes it, and what the parts of the page ask of each other.

/**
 * @typedef {object} Recording
 * @property {string} title
 * @property {Fact[]} facts
 * @property {SourceFile[]} files
 * @property {Site[]} sites
 * @property {Variable[]} variables
 * @property {Frame[]} frames
 * @property {Activity} activity
 * @property {LineCost[]} lines
 * @property {Heat[]} heat
 * @property {string[]} omitted
 * @property {Fault} [fault]
 * @property {Network} [network]
 * @property {Timeline} [timeline]
 */

/** @typedef {{name: string, value: string, meaning?: string}} Fact */
/** @typedef {{name: string, lines: string[]}} SourceFile */
/** @typedef {{file: number, line: number, from: number, to: number}} Site */
/** @typedef {{site: number, text: string}} Mark */
/** @typedef {{file: number, line: number, steps: number, work: number, reads: number, writes: number}} LineCost */
/** @typedef {{steps: number, stride: number, peak: number[], work: number[]}} Activity */
/** @typedef {{name: string, cells: number, bands: number, steps: number, stride: number, reads: Levels, writes: Levels}} Heat */
/** @typedef {{total: number, most: number, levels: string}} Levels */

/**
 * @typedef {object} Variable
 * @property {string} name
 * @property {number[]} lens
 * @property {number[]} lows
 * @property {number} cells
 * @property {number} stride
 * @property {boolean} global
 * @property {boolean} integer
 */

/**
 * @typedef {object} Frame
 * @property {number} step
 * @property {number} active
 * @property {number} node
 * @property {{site: number, processors: number}[]} running
 * @property {Processor[]} processors
 * @property {Use[]} uses
 * @property {boolean} [failed]
 * @property {boolean} [final]
 * @property {boolean} [afterGap]
 */

/** @typedef {{name: string, site: number, calls: Mark[], locals: Fact[], touches: Touch[]}} Processor */

/**
 * @typedef {object} Touch
 * @property {number} variable
 * @property {number} box
 * @property {string} cell
 * @property {string} value
 * @property {boolean} [write]
 * @property {boolean} [clash]
 */

/**
 * @typedef {object} Use
 * @property {number} variable
 * @property {number[]} read
 * @property {number[]} written
 * @property {Record<string, string>} before
 * @property {Record<string, string>} after
 */

/**
 * @typedef {object} Fault
 * @property {string} kind
 * @property {string} message
 * @property {Mark[]} places
 * @property {Mark[]} calls
 * @property {string[]} notes
 * @property {string} help
 * @property {number[]} nodes
 * @property {string} processor
 */

/**
 * @typedef {object} Network
 * @property {string} name
 * @property {boolean} oneWay
 * @property {number} width
 * @property {number} height
 * @property {number} radius
 * @property {Shape[]} shapes
 * @property {Wire[]} wires
 * @property {Link[]} links
 * @property {Trip[]} trips
 */

/** @typedef {{vertex: number, name: string, x: number, y: number, width: number, height: number}} Shape */
/** @typedef {{points: number[][], failed?: boolean}} Wire */
/** @typedef {{from: number, to: number, load: number, points: number[][]}} Link */
/** @typedef {{step: number, turn: number, kind: string, site: number, cycles: number, sent: number, packets: Packet[]}} Trip */
/** @typedef {{from: number, to: number, cell: string, moves: Move[]}} Packet */
/** @typedef {{from: number, to: number, cycle: number, waited?: number, combined?: boolean}} Move */

/**
 * @typedef {object} Timeline
 * @property {number} nodes
 * @property {number} start
 * @property {number} end
 * @property {Interval[]} intervals
 * @property {Message[]} messages
 * @property {Superstep[]} supersteps
 * @property {Shares[]} shares
 * @property {Busy} busy
 */

/** @typedef {{node: number, activity: string, start: number, end: number, site: number, locals: Fact[]}} Interval */
/** @typedef {{w: number, h: number, start: number, end: number}} Superstep */
/** @typedef {{name: string, computing: number, communicating: number, waiting: number}} Shares */
/** @typedef {{end: number, nodes: number, rows: number, levels: string}} Busy */

/**
 * @typedef {object} Message
 * @property {string} kind
 * @property {number} from
 * @property {number} to
 * @property {number} tag
 * @property {number} words
 * @property {number} site
 * @property {number} sent
 * @property {number} arrived
 * @property {number} received
 * @property {number} blocked
 */

/**
 * What the reader has clicked.
 * @typedef {{kind: "cell", variable: number, box: number}
 *   | {kind: "processor", name: string, index: number}
 *   | {kind: "facts", title: string, facts: Fact[]}} Selection
 */

/**
 * What the views share. Whoever changes it calls redraw.
 * @typedef {object} Page
 * @property {Recording} run
 * @property {import("page/memory.js").Memory} memory
 * @property {number} frame
 * @property {Selection} [selection]
 * @property {() => void} redraw
 */

/**
 * The positions that the player moves through.
 * @typedef {object} Track
 * @property {number} length
 * @property {() => number} position
 * @property {(position: number) => void} seek
 * @property {() => string} label
 * @property {number} pace milliseconds per position, at normal speed
 */

/**
 * A tab.
 * @typedef {object} View
 * @property {string} id
 * @property {string} title
 * @property {Track} track
 * @property {() => Mark[]} lit the running places, each with who runs it
 * @property {(width: number, height: number) => Element[]} draw
 */

/** @typedef {{x: number, y: number}} Point */

export {};
