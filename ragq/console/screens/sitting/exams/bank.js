// The questions of all exams, to copy into one.
import { badge } from "../../../components/badge.js";
import { button } from "../../../components/buttons.js";
import { filterSelect, searchBox } from "../../../components/filters.js";
import { live } from "../../../components/live.js";
import { pageHeader } from "../../../components/page.js";
import { pager, paging } from "../../../components/pager.js";
import { empty, noMatch } from "../../../components/states.js";
import { get, post } from "../../../lib/api.js";
import { fill, h } from "../../../lib/dom.js";
import { href } from "../../../lib/router.js";
import { common } from "../../../lib/words.js";
import { keyCard } from "../questions/card.js";
import { typeWords } from "../questions/words.js";
import { terms } from "../words.js";
import { words } from "./words.js";

/** @import { Screen } from "../../../lib/router.js" */
/** @import { Exam, Question } from "../shapes.js" */

/** @typedef {Question & {exam_id: string, exam_title: string}} FoundQuestion */

/** @type {Screen} */
export default async function bank(visit) {
  const path = `/exams/${visit.part("id")}`;
  /** @type {Exam} */
  const exam = await get(path);
  const present = new Set(exam.questions.map(wordingOf));

  /** @param {FoundQuestion} question */
  function cardOf(question) {
    async function copy() {
      await post(`${path}/questions`, { copy: [question.question_id] });
      present.add(wordingOf(question));
      fill(action, badge(words.inThisExam, "good"));
    }
    const action = h(
      "span",
      { role: "status" },
      present.has(wordingOf(question))
        ? badge(words.inThisExam, "good")
        : button(common.add, copy, { icon: "add", small: true }),
    );
    return keyCard(question, question.exam_title, action);
  }

  /** @returns {Promise<{questions: FoundQuestion[], total: number}>} */
  const load = () =>
    get("/questions", {
      ...paging(visit),
      q: visit.query("q"),
      question_type: visit.query("type"),
    });
  const list = await live(visit, load, ({ questions, total }) => {
    if (total > 0) return [questions.map(cardOf), pager(visit, total)];
    return visit.query("q") || visit.query("type") ? noMatch() : empty("library", words.bankEmpty);
  });
  return [
    pageHeader(words.bank, { hint: words.bankHint, back: { label: exam.title, href: href(path) } }),
    h(
      ".row",
      searchBox(visit, terms.searchQuestions),
      filterSelect(visit, words.type, "type", [["", words.allTypes], ...Object.entries(typeWords)]),
    ),
    list,
  ];
}

/**
 * A copy gets an id of its own, so it is known by what it says.
 * @param {Question} question
 */
function wordingOf({ content }) {
  return JSON.stringify([content.stem, content.data?.options, content.answer]);
}
