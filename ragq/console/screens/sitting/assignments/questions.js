// How each question of an assignment was answered, and correcting its key.
import { searchBox } from "../../../components/filters.js";
import { live } from "../../../components/live.js";
import { get, put } from "../../../lib/api.js";
import { h, refill } from "../../../lib/dom.js";
import { percent } from "../../../lib/format.js";
import { href } from "../../../lib/router.js";
import { correctionButtons, remarkReport } from "../marks/corrections.js";
import { keyCard } from "../questions/card.js";
import { dotted } from "../standing.js";
import { searchedPage } from "../whole-list.js";
import { terms } from "../words.js";
import { assignmentHeader, loadAssignment } from "./header.js";
import { words } from "./words.js";

/** @import { Screen } from "../../../lib/router.js" */
/** @import { Correction } from "../marks/corrections.js" */
/** @import { Assignment, Question } from "../shapes.js" */
/** @import { QuestionResult, Results } from "./results.js" */

/** @type {Screen} */
export default async function questions(visit) {
  const path = `/assignments/${visit.part("id")}`;
  const header = h(".stack");
  const remarking = remarkReport(visit, () => region.reload());

  /**
   * @param {Question} question
   * @param {QuestionResult} result
   */
  function cardOf(question, { number: place, answers, full_marks, difficulty }) {
    const send = (/** @type {Correction} */ correction) =>
      put(`${path}/questions/${question.question_id}`, correction).then(remarking.follow);
    const node = keyCard(
      question,
      terms.questionNumber({ number: place }),
      correctionButtons(question, send, { withExplanation: true }),
    );
    if (difficulty !== null) {
      const facts = dotted(
        `${terms.meanMark} ${percent(difficulty)}`,
        words.answeredFully({ count: full_marks, total: answers }),
      );
      const link = h(
        "a",
        { href: href(`${path}/review`, { question: question.question_id, show: "all" }) },
        terms.seeAnswers,
      );
      node.append(h(".row.question-facts", h("span.grow", facts), link));
    }
    return node;
  }

  /** @returns {Promise<[Assignment, Results]>} */
  const load = () => Promise.all([loadAssignment(visit), get(`${path}/results`, { limit: 1 })]);
  const region = await live(visit, load, ([assignment, results]) => {
    const resultOf = new Map(results.questions.map((result) => [result.question_id, result]));
    /** @param {Question[]} page */
    const drawPage = (page) =>
      page.map((question) => {
        const result = resultOf.get(question.question_id);
        return result && cardOf(question, result);
      });
    refill(header, assignmentHeader(visit, assignment, "/questions"));
    return searchedPage(visit, assignment.questions ?? [], ({ content }) => content.stem, drawPage);
  });
  return [header, h(".row", searchBox(visit, terms.searchQuestions)), remarking.node, region];
}
