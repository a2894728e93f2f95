// What the page's parts hand to each other, and what the Go code in ../internal answers.

/** @typedef {Map<string, Blob>} Files */
/** @typedef {{shipped?: string, address?: string, dropped?: string}} Source where an exercise is */

/**
 * What is open in the editor. It becomes a draft, and gets an id, at its first edit.
 * @typedef {object} Program
 * @property {string} name without ".pram"
 * @property {string} text
 * @property {Map<string, string>} settings by the names of the flags of `pram run`, as they were typed
 * @property {Map<string, string>} values of params and inputs, as they were typed
 * @property {Files} files data, and programs to import
 * @property {{source: Source, problem: string, key: string, score?: string}} [exercise] the key finds its draft again
 * @property {Files} [handout] the files of an exercise that was dropped
 * @property {string} [id]
 * @property {string} [revision] of the stored draft, when this tab last read or wrote it
 * @property {number} [saved] when
 */

/**
 * @typedef {object} Fault
 * @property {string} kind
 * @property {string} message
 * @property {string} text the whole account, with a terminal's colours
 * @property {string} [setting]
 * @property {boolean} [stopped]
 * @property {{file: string, from: number, to: number, text: string, call: boolean}[] | null} [marks]
 */

/**
 * @typedef {object} Outcome
 * @property {{name: string, value: string}[] | null} outputs
 * @property {{name: string, value: string, meaning?: string}[]} facts
 * @property {string[] | null} notes
 * @property {string} report
 * @property {Fault | null} fault
 * @property {boolean} quick whether to record it without asking
 */

/** @typedef {{name: string, input: boolean, type: string, default: string}} Field */
/** @typedef {{model: string, spmd: boolean, fields: Field[]}} Description */

/** @typedef {{metric: string, points: [number, number][], verdict: string, sure: boolean}} Curve */
/** @typedef {{list: string, along: string, curves: Curve[], notes: string[] | null}} Growth */

/** @typedef {{Name: string, Figures: string[] | null, Cost: number, Outcome: string}} Row */
/** @typedef {{Headings: string[], Rows: Row[] | null}} Table */
/** @typedef {{models: Table, networks: Table, under: string}} Compared */

/**
 * @typedef {object} Problem
 * @property {string} name
 * @property {string} title
 * @property {string} statement
 * @property {string} declarations
 * @property {string[] | null} rules
 * @property {string} starter
 * @property {string} file
 * @property {boolean} handout
 * @property {Record<string, string>} settings
 * @property {Record<string, string>} values
 */
/** @typedef {{title: string, problems: Problem[]}} Assignment */

/**
 * @typedef {object} Graded
 * @property {{score: number, held?: string, refused?: object}} result
 * @property {string} percent
 * @property {string} points
 * @property {{title: string, status: string, points: string, message: string}[] | null} rows
 * @property {string} lessons
 */

export {};
