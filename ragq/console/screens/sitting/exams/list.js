import { button, linkButton } from "../../../components/buttons.js";
import { formDialog } from "../../../components/dialog.js";
import { field, fieldset } from "../../../components/fields.js";
import { searchBox } from "../../../components/filters.js";
import { live } from "../../../components/live.js";
import { pageHeader, when } from "../../../components/page.js";
import { pager, paging } from "../../../components/pager.js";
import { empty, noMatch } from "../../../components/states.js";
import { table } from "../../../components/table.js";
import { get, post } from "../../../lib/api.js";
import { h } from "../../../lib/dom.js";
import { number } from "../../../lib/format.js";
import { href } from "../../../lib/router.js";
import { collectionBoxes } from "../collections-field.js";
import { menuWords } from "../menu-words.js";
import { terms } from "../words.js";
import { modeWords, words } from "./words.js";

/** @import { Values } from "../../../components/form.js" */
/** @import { Screen, Visit } from "../../../lib/router.js" */
/** @import { Exam } from "../shapes.js" */

/** @type {Screen} */
export default async function exams(visit) {
  /** @returns {Promise<{exams: Exam[], total: number}>} */
  const load = () => get("/exams", { ...paging(visit), q: visit.query("q") });
  const list = await live(visit, load, ({ exams, total }) => {
    if (total === 0) {
      return visit.query("q") ? noMatch() : empty("exam", words.none, words.noneHint);
    }
    const listed = table(exams, [
      {
        label: terms.title,
        kind: "main",
        cell: (exam) => [
          h("a", { href: href(`/exams/${exam.exam_id}`) }, exam.title),
          h("small", exam.collections.join(", ")),
        ],
      },
      { label: terms.questions, kind: "number", cell: (exam) => number(exam.total) },
      { label: words.made, cell: (exam) => modeWords[exam.mode] },
      { label: words.created, cell: (exam) => when(exam.created_at) },
    ]);
    return [listed, pager(visit, total)];
  });
  const actions = [
    linkButton(words.import, href("/exams/import"), { icon: "upload" }),
    button(words.byHand, () => startByHand(visit), { icon: "edit" }),
    linkButton(words.generate, href("/exams/generate"), { kind: "primary", icon: "spark" }),
  ];
  return [
    pageHeader(menuWords.exams, { actions }),
    h(".row", searchBox(visit, words.searchExams)),
    list,
  ];
}

/** @param {Visit} visit */
async function startByHand(visit) {
  /** @param {Values} values */
  async function onSubmit(values) {
    const exam = await post("/exams", {
      title: values.text("title"),
      collections: values.list("collections"),
    });
    visit.go(href(`/exams/${exam.exam_id}`));
  }
  const boxes = await collectionBoxes([]);
  formDialog(
    { title: words.byHand, action: words.create, draft: "new exam", onSubmit },
    field(terms.title, h("input", { name: "title", required: true, maxLength: 255 })),
    boxes.hasChildNodes() && fieldset(words.collections, boxes, h("small", words.collectionsHint)),
  );
}
