import { badge } from "../../../components/badge.js";
import { button } from "../../../components/buttons.js";
import { formDialog } from "../../../components/dialog.js";
import { field, select } from "../../../components/fields.js";
import { searchBox } from "../../../components/filters.js";
import { live } from "../../../components/live.js";
import { pageHeader, when } from "../../../components/page.js";
import { pager, paging } from "../../../components/pager.js";
import { empty, noMatch } from "../../../components/states.js";
import { table } from "../../../components/table.js";
import { toast } from "../../../components/toast.js";
import { get, post } from "../../../lib/api.js";
import { h } from "../../../lib/dom.js";
import { Problem } from "../../../lib/errors.js";
import { date, number } from "../../../lib/format.js";
import { href } from "../../../lib/router.js";
import { common } from "../../../lib/words.js";
import { menuWords } from "../menu-words.js";
import { classSheetHeader, SHEET_TYPES, templateButton } from "../sheets.js";
import { dotted } from "../standing.js";
import { statusWords, terms } from "../words.js";
import { words } from "./words.js";

/** @import { Values } from "../../../components/form.js" */
/** @import { Screen, Visit } from "../../../lib/router.js" */
/** @import { Exam } from "../shapes.js" */
/** @import { Grading } from "./header.js" */

const MOST_EXAMS = 1000;

/** @type {Screen} */
export default async function gradings(visit) {
  /** @returns {Promise<{gradings: Grading[], total: number}>} */
  const load = () => get("/gradings", { ...paging(visit), attempts: false, q: visit.query("q") });
  const list = await live(visit, load, ({ gradings, total }) => {
    if (total === 0) {
      return visit.query("q") ? noMatch() : empty("list", words.none, words.noneHint);
    }
    const listed = table(gradings, [
      {
        label: terms.exam,
        kind: "main",
        cell: (each) =>
          h("a", { href: href(`/gradings/${each.grading_id}`) }, each.exam_title ?? words.noExam),
      },
      { label: common.status, cell: statusOf },
      {
        label: terms.answers,
        kind: "number",
        cell: ({ counts }) => number(Object.values(counts).reduce((sum, count) => sum + count, 0)),
      },
      { label: words.uploaded, cell: (each) => when(each.created_at) },
    ]);
    return [listed, pager(visit, total)];
  });
  const actions = button(words.upload, () => upload(visit), { kind: "primary", icon: "upload" });
  return [
    pageHeader(menuWords.classSheets, { hint: words.hint, actions }),
    h(".row", searchBox(visit, words.search)),
    list,
  ];
}

/** @param {Grading} grading */
function statusOf({ counts, stalled }) {
  if (stalled) return badge(words.stopped, "bad");
  if (counts.pending) return badge(statusWords.marking, "info");
  const count = (counts.needs_review ?? 0) + (counts.failed ?? 0);
  return count > 0 ? badge(terms.toReview({ count }), "warn") : badge(statusWords.marked, "good");
}

/** @param {Visit} visit */
async function upload(visit) {
  /** @type {{exams: Exam[]}} */
  const { exams } = await get("/exams", { limit: MOST_EXAMS });
  if (exams.length === 0) throw new Problem(words.needsExam);

  /** @param {Values} values */
  async function onSubmit(values) {
    const { task_id, skipped_rows } = await post(`/exams/${exam.value}/grade-sheet`, values.data);
    if (skipped_rows.length) toast(terms.skippedRows({ rows: skipped_rows.join(", ") }));
    visit.go(href(`/gradings/${task_id}`));
  }

  const exam = select(
    exams.map((each) => [each.exam_id, dotted(each.title, date(each.created_at))]),
  );
  const template = templateButton("answers", () => [
    classSheetHeader(exams[exam.selectedIndex]?.total ?? 0),
  ]);
  formDialog(
    { title: words.upload, action: words.grade, onSubmit },
    field(terms.exam, exam),
    field(
      words.file,
      h("input", { type: "file", name: "file", accept: SHEET_TYPES, required: true }),
      words.sheetHint,
    ),
    h(".row", template),
  );
}
