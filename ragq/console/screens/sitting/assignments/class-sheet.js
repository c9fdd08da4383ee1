import { openDialog } from "../../../components/dialog.js";
import { figures } from "../../../components/page.js";
import { notice } from "../../../components/states.js";
import { formData, post } from "../../../lib/api.js";
import { fill, h } from "../../../lib/dom.js";
import { number } from "../../../lib/format.js";
import { classSheetHeader, SHEET_TYPES, templateButton, uploadArea } from "../sheets.js";
import { terms } from "../words.js";
import { paperWords, words } from "./words.js";

/** @import { Visit } from "../../../lib/router.js" */
/** @import { Assignment } from "../shapes.js" */

/** @typedef {{student: string, username: string | null, outcome: keyof typeof paperWords}} PaperOutcome */

/**
 * Open the dialog that adds papers which were sat on paper to an assignment's results.
 * @param {Visit} visit
 * @param {Assignment} assignment
 */
export function addClassSheet(visit, { assignment_id, questions = [] }) {
  const report = h(".stack");

  /** @param {File} file */
  async function send(file) {
    fill(report);
    fill(
      report,
      reportOf(await post(`/assignments/${assignment_id}/grade-sheet`, formData({ file }))),
    );
    dialog.addEventListener("close", () => visit.reload(), { once: true });
  }

  const template = templateButton("answers", () => [classSheetHeader(questions.length)]);
  const dialog = openDialog(
    words.classSheet,
    [
      h("p.quiet", words.classSheetHint),
      h(".row", template),
      uploadArea(words.dropSheet, SHEET_TYPES, send),
      report,
    ],
    { wide: true },
  );
}

/** @param {{students: PaperOutcome[], skipped_rows: string[]}} report */
function reportOf({ students, skipped_rows }) {
  const countOf = (/** @type {string} */ outcome) =>
    students.filter((each) => each.outcome === outcome).length;
  const strangers = students
    .filter(({ username }) => username === null)
    .map(({ student }) => student);
  return [
    figures(
      Object.entries(paperWords).map(([outcome, label]) => [label, number(countOf(outcome))]),
    ),
    strangers.length > 0 && notice("warn", words.noAccount({ names: strangers.join(", ") })),
    skipped_rows.length > 0 &&
      notice("plain", terms.skippedRows({ rows: skipped_rows.join(", ") })),
  ];
}
