// Spreadsheets that people fill in and upload, and the files that they take away.
import { button } from "../../components/buttons.js";
import { openDialog } from "../../components/dialog.js";
import { fileDrop } from "../../components/file-drop.js";
import { loading, notice } from "../../components/states.js";
import { withQuery } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { messageOf } from "../../lib/errors.js";
import { download, saveCsv } from "../../lib/files.js";
import { exportWords, terms } from "./words.js";

/** @import { Chosen } from "../../components/file-drop.js" */

export const SHEET_TYPES = ".xlsx,.xlsm,.xls,.et,.ods,.csv,.tsv";

/**
 * Make a button that saves a sheet to fill in.
 * @param {string} name The file's name, with no extension.
 * @param {() => string[][]} rows These must be our own words, since Excel runs a cell's formula.
 */
export function templateButton(name, rows) {
  const save = () => {
    const lines = rows().map((cells) => cells.map((cell) => `"${cell}"`).join(","));
    saveCsv(lines, `${name}.csv`);
  };
  return button(terms.template, save, { icon: "download", small: true });
}

/**
 * Make a button that offers a choice of files to download.
 * @param {string} path The API's path for the export.
 * @param {(keyof typeof exportWords)[]} formats
 */
export function exportButton(path, formats) {
  const choice = (/** @type {keyof typeof exportWords} */ format) =>
    button(exportWords[format], () => download(withQuery(path, { format })), { icon: "download" });
  const open = () =>
    openDialog(terms.export, h(".stack.tight.export-choices", formats.map(choice)));
  return button(terms.export, open, { icon: "download" });
}

/**
 * Make an area to drop a file on, which shows that it is at work and why a file was refused.
 * @param {string} hint
 * @param {string} accept
 * @param {(file: File) => Promise<unknown>} send
 */
export function uploadArea(hint, accept, send) {
  const outcome = h("div");
  /** @param {Chosen[]} chosen */
  async function upload([chosen]) {
    if (!chosen) return;
    fill(outcome, loading());
    try {
      await send(chosen.file);
      fill(outcome);
    } catch (error) {
      fill(outcome, notice("bad", h("strong", chosen.file.name), "\n", messageOf(error)));
    }
  }
  return [fileDrop(hint, upload, { accept }), outcome];
}

/** @param {number} questionCount */
export function classSheetHeader(questionCount) {
  const numbers = Array.from({ length: questionCount }, (_, index) => String(index + 1));
  return [terms.employeeId, terms.name, terms.department, ...numbers];
}
