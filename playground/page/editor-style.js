// The look of an editor. The colours are those of style.css.

import { css } from "./parts.js";

export const editorStyle = css`
  .cm-editor.cm-editor {
    height: 100%;
    max-height: inherit;
    font-size: var(--code-size);
    color: var(--ink);
    outline: none;

    .cm-scroller {
      font-family: var(--mono);
      line-height: 1.6;
    }
    .cm-content {
      padding: var(--editor-padding, 0);
      caret-color: var(--ink);
    }
    .cm-line {
      padding: 0 6px 0 calc(var(--line-padding, 6px) + var(--hang, 0px));
      text-indent: calc(-1 * var(--hang, 0px));
    }
    .cm-gutters {
      color: var(--faint);
      background: var(--paper);
      border: none;
    }
    .cm-lineNumbers .cm-gutterElement {
      min-width: 2.6em;
      padding: 0 6px 0 8px;
    }
    .cm-activeLine,
    .cm-activeLineGutter {
      background: none;
    }
    &.cm-focused .cm-activeLine {
      background: color-mix(in srgb, var(--ink) 4%, transparent);
    }
    &.cm-focused .cm-activeLineGutter {
      color: var(--ink);
    }
    &.cm-focused .cm-matchingBracket {
      background: var(--accent-tint);
      border-radius: 2px;
    }
    .cm-searchMatch {
      background: var(--write-tint);
    }

    /* What the last run left. */
    .costs {
      font-size: 0.82em;
      font-variant-numeric: tabular-nums;
      color: var(--soft);
      border-left: 1px solid var(--rule);
      .cost {
        display: flex;
        line-height: calc(1.6 * var(--code-size));
        background: linear-gradient(to left, var(--accent-tint) var(--share, 0%), transparent 0);
      }
      span {
        width: 7ch;
        padding-right: 0.8ch;
        text-align: right;
      }
      .heading {
        color: var(--faint);
      }
    }
    &.stale .costs .cost {
      opacity: 0.4;
    }
    .cm-line.lit {
      background: var(--lit);
      box-shadow: inset 3px 0 var(--write);
    }
    .cm-line.faulty {
      background: var(--bad-tint);
      box-shadow: inset 3px 0 var(--bad);
    }
    .blamed {
      border-bottom: 2px solid var(--bad);
    }
    .blame {
      padding: 2px 10px 5px 12px;
      font: 0.93em / 1.4 var(--sans);
      white-space: pre-line;
      color: var(--bad);
      background: var(--bad-tint);
      box-shadow: inset 3px 0 var(--bad);
    }
    .remark {
      padding: 2px 6px;
      font: italic 0.86em / 1.4 var(--sans);
      color: var(--faint);
    }
    .try {
      margin-right: 1ch;
      text-indent: 0;
      padding: 0 0.6em;
      font: 600 0.8em / 1.6 var(--sans);
      color: var(--accent);
      background: var(--accent-tint);
      border: none;
      border-radius: 1em;
      cursor: pointer;
    }

    /* The language server's. */
    .cm-lintRange {
      padding: 0;
      background: none;
      text-decoration: underline wavy var(--bad) 1px;
      text-decoration-skip-ink: none;
      text-underline-offset: 3px;
    }
    .cm-lintRange-warning {
      text-decoration-color: var(--write);
    }
    .cm-tooltip {
      max-width: min(46rem, 92vw);
      font: 0.95em / 1.45 var(--sans);
      color: var(--ink);
      background: var(--raised);
      border: 1px solid var(--rule);
      border-radius: 8px;
      box-shadow: var(--shadow);
    }
    .cm-tooltip-section + .cm-tooltip-section {
      border-top: 1px solid var(--rule);
    }
    .cm-diagnostic {
      margin: 0;
      padding: 6px 10px;
      border-left: 3px solid var(--bad);
    }
    .cm-diagnostic-warning {
      border-color: var(--write);
    }
    .cm-diagnosticAction {
      display: block;
      margin: 6px 0 2px;
    }
    .cm-lsp-documentation,
    .cm-lsp-signature-tooltip {
      max-width: none;
      padding: 6px 10px;
      overflow: auto;
    }
    code,
    .cm-lsp-signature {
      font-family: var(--mono);
      white-space: pre-wrap;
    }
    .cm-tooltip-autocomplete > ul {
      max-width: min(32rem, 90vw);
      padding: 4px;
      font-family: var(--mono);
      li {
        padding: 3px 8px;
        border-radius: 5px;
      }
      li[aria-selected] {
        color: inherit;
        background: var(--accent-tint);
      }
    }
    .cm-completionIcon {
      display: none;
    }
    .cm-completionMatchedText {
      font-weight: 700;
      text-decoration: none;
    }
    .cm-completionDetail {
      margin-left: 1.5ch;
      font-style: normal;
      color: var(--soft);
    }
    .cm-completionInfo {
      padding: 0;
    }
    .cm-panels {
      font: 0.95em var(--sans);
      color: var(--ink);
      background: var(--panel);
      border-color: var(--rule);
      button[name="close"],
      .cm-dialog-close {
        color: var(--soft);
      }
    }
    .cm-panel.cm-panel-lint ul [aria-selected] {
      color: inherit;
      background: var(--accent-tint);
    }
    .cm-button,
    .cm-textfield,
    .cm-diagnosticAction {
      padding: 3px 8px;
      font: inherit;
      color: var(--ink);
      background: var(--paper);
      border: 1px solid var(--edge);
      border-radius: 6px;
    }
  }
`;
