import { linkButton } from "../../../components/buttons.js";
import { pageHeader } from "../../../components/page.js";
import { notice } from "../../../components/states.js";
import { table } from "../../../components/table.js";
import { formData, post } from "../../../lib/api.js";
import { fill, h } from "../../../lib/dom.js";
import { href } from "../../../lib/router.js";
import { menuWords } from "../menu-words.js";
import { typeWords } from "../questions/words.js";
import { SHEET_TYPES, templateButton, uploadArea } from "../sheets.js";
import { terms } from "../words.js";
import { templateWords, words } from "./words.js";

/** @import { Screen } from "../../../lib/router.js" */
/** @import { Exam } from "../shapes.js" */

/** @typedef {{number: number, name: string, reason: string}} Remark */
/** @typedef {Exam & {skipped: Remark[], notes: Remark[]}} ImportedExam */

/** @type {Screen} */
export default function importExam() {
  const report = h(".stack");

  /** @param {File} file */
  async function send(file) {
    fill(report);
    fill(report, reportOf(await post("/exams/import", formData({ file }))));
  }

  const back = { label: menuWords.exams, href: href("/exams") };
  return [
    pageHeader(words.importTitle, {
      back,
      hint: words.importHint,
      actions: templateButton("questions", templateRows),
    }),
    uploadArea(words.dropQuestions, `${SHEET_TYPES},.xml`, send),
    report,
  ];
}

/** @param {ImportedExam} exam */
function reportOf({ exam_id, total, skipped, notes }) {
  return [
    notice(
      skipped.length ? "warn" : "good",
      words.imported({ count: total }),
      " ",
      skipped.length > 0 && words.someSkipped({ count: skipped.length }),
    ),
    h(".row", linkButton(words.open, href(`/exams/${exam_id}`), { kind: "primary" })),
    remarks(words.skipped, skipped),
    remarks(words.notes, notes),
  ];
}

/**
 * @param {string} title
 * @param {Remark[]} all
 */
function remarks(title, all) {
  if (all.length === 0) return null;
  return [
    h("h2", title),
    table(all, [
      { label: terms.question, kind: "main", cell: (remark) => remark.name },
      { label: words.place, kind: "number", cell: (remark) => remark.number || "" },
      { label: words.reason, cell: (remark) => remark.reason },
    ]),
  ];
}

function templateRows() {
  const sample = templateWords;
  return [
    [words.type, words.stem, "A", "B", "C", "D", sample.answer, words.marks, terms.explanation],
    [typeWords.single_choice, sample.choice, sample.wood, sample.iron, "", "", "B", "2", ""],
    [typeWords.true_false, sample.statement, "", "", "", "", sample.true, "2", ""],
    [typeWords.fill_blank, sample.blank, "", "", "", "", "7", "4", ""],
  ];
}
