// One exam, with its questions to edit.
import { button, iconButton, linkButton } from "../../../components/buttons.js";
import { confirmed, formDialog } from "../../../components/dialog.js";
import { field } from "../../../components/fields.js";
import { searchBox } from "../../../components/filters.js";
import { live } from "../../../components/live.js";
import { pageHeader } from "../../../components/page.js";
import { empty, notice } from "../../../components/states.js";
import { get, put, remove } from "../../../lib/api.js";
import { h, refill } from "../../../lib/dom.js";
import { href } from "../../../lib/router.js";
import { common } from "../../../lib/words.js";
import { menuWords } from "../menu-words.js";
import { partsOf } from "../questions/answers.js";
import { keyCard } from "../questions/card.js";
import { exportButton } from "../sheets.js";
import { dotted } from "../standing.js";
import { searchedPage } from "../whole-list.js";
import { terms } from "../words.js";
import { isActive, totalMarks } from "./facts.js";
import { addQuestion, questionActions } from "./question-actions.js";
import { modeWords, words } from "./words.js";

/** @import { Values } from "../../../components/form.js" */
/** @import { Screen } from "../../../lib/router.js" */
/** @import { Exam, Question } from "../shapes.js" */
/** @import { Editing } from "./question-actions.js" */

const REFRESH_MS = 2000;

/** @type {Screen} */
export default async function exam(visit) {
  const path = `/exams/${visit.part("id")}`;
  // The header and the buttons are redrawn in place, so that the search box is never disturbed.
  const header = h(".stack");
  const toolbarButtons = h(".row");
  const toolbar = h(".row", searchBox(visit, terms.searchQuestions), toolbarButtons);
  const rewrites = h(".stack.rewrites");

  /** @param {Exam} exam */
  function draw(exam) {
    /** @type {Editing} */
    const editing = { visit, exam, rewrites, reload: () => region.reload() };
    const cardOf = (/** @type {Question} */ question) => {
      const place = exam.questions.indexOf(question) + 1;
      return keyCard(
        question,
        terms.questionNumber({ number: place }),
        questionActions(editing, question, place),
      );
    };
    const adding = !isActive(exam.task_status) && [
      linkButton(words.bank, href(`${path}/bank`), { icon: "library" }),
      button(words.add, () => addQuestion(editing), { icon: "add" }),
    ];
    const progress = h("a", { href: href(`${path}/writing`) }, words.seeProgress);
    refill(
      header,
      headerOf(editing),
      isActive(exam.task_status) && notice("info", words.stillWriting, " ", progress),
    );
    toolbar.hidden = exam.total === 0;
    if (exam.total === 0) return empty("exam", words.noQuestions, words.noQuestionsHint, adding);
    refill(toolbarButtons, adding);
    return searchedPage(visit, exam.questions, searchedText, (page) => page.map(cardOf));
  }

  const region = await live(visit, () => get(path), draw, {
    every: REFRESH_MS,
    while: (exam) => isActive(exam.task_status),
  });
  return [header, toolbar, region, rewrites];
}

/** @param {Question} question */
function searchedText({ content }) {
  const options = (content.data?.options ?? []).map((option) => option.content);
  return [content.stem, ...options, ...partsOf(content.answer)].join(" ");
}

/** @param {Editing} editing */
function headerOf({ visit, exam, reload }) {
  const path = `/exams/${exam.exam_id}`;

  function rename() {
    /** @param {Values} values */
    const onSubmit = (values) => put(path, { title: values.text("title") }).then(reload);
    const title = h("input", { name: "title", value: exam.title, required: true, maxLength: 255 });
    formDialog({ title: words.rename, action: common.save, onSubmit }, field(terms.title, title));
  }

  async function deleteExam() {
    const isSure = await confirmed({
      title: words.delete({ title: exam.title }),
      message: words.deleteHint,
      action: common.delete,
    });
    if (!isSure) return;
    await remove(path);
    visit.go(href("/exams"), { replace: true });
  }

  const size = dotted(
    terms.questionCount({ count: exam.total }),
    terms.marks({ count: totalMarks(exam) }),
    modeWords[exam.mode],
  );
  const coverage = exam.task_status === "completed" && [
    " · ",
    h("a", { href: href(`${path}/writing`) }, words.coverage),
  ];
  const actions = [
    iconButton("edit", words.rename, rename),
    iconButton("trash", words.deleteExam, deleteExam),
    exam.total > 0 &&
      !isActive(exam.task_status) && [
        linkButton(words.print, href(`${path}/print`)),
        exportButton(`${path}/export`, ["paper", "key", "xlsx", "moodle"]),
        linkButton(words.assign, href(`${path}/assign`), { kind: "primary" }),
      ],
  ];
  return pageHeader(exam.title, {
    hint: [size, coverage],
    back: { label: menuWords.exams, href: href("/exams") },
    actions,
  });
}
