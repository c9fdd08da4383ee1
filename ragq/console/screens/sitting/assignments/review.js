// Reviewing an assignment's answers question by question, so that like is marked with like.
import { linkButton } from "../../../components/buttons.js";
import { filterSelect, searchBox } from "../../../components/filters.js";
import { live } from "../../../components/live.js";
import { paging } from "../../../components/pager.js";
import { empty, noMatch } from "../../../components/states.js";
import { get, put } from "../../../lib/api.js";
import { h, refill } from "../../../lib/dom.js";
import { href } from "../../../lib/router.js";
import { correctionButtons, remarkReport } from "../marks/corrections.js";
import { focusFirstMark, markList, waitingFilter } from "../marks/mark-list.js";
import { keyCard } from "../questions/card.js";
import { dotted } from "../standing.js";
import { terms } from "../words.js";
import { assignmentHeader, loadAssignment } from "./header.js";
import { words } from "./words.js";

/** @import { Choice } from "../../../components/fields.js" */
/** @import { Screen, Visit } from "../../../lib/router.js" */
/** @import { Correction } from "../marks/corrections.js" */
/** @import { AnswerToMark } from "../marks/mark-list.js" */
/** @import { Answer, Assignment, Mark, Question } from "../shapes.js" */

/** @typedef {{attempt_id: string, username: string, name: string, department: string, answer: Answer, mark: Mark}} GivenAnswer */
/** @typedef {{assignment: Assignment, question?: Question, answers: GivenAnswer[], total: number}} Reviewing */

const LONGEST_LABEL = 40;

/** @type {Screen} */
export default async function review(visit) {
  const path = `/assignments/${visit.part("id")}`;
  const header = h(".stack");
  const chooser = h(".row.question-chooser");
  const remarking = remarkReport(visit, () => region.reload());
  const showsAll = () => visit.query("show") === "all";

  /** @returns {Promise<Reviewing>} */
  async function load() {
    const assignment = await loadAssignment(visit);
    const { questions = [] } = assignment;
    const chosen = questions.find(({ question_id }) => question_id === visit.query("question"));
    const question = chosen ?? questions.find(isWaiting) ?? (showsAll() ? questions[0] : undefined);
    if (!question) return { assignment, answers: [], total: 0 };
    const query = { ...paging(visit), all: showsAll(), q: visit.query("q") };
    const { answers, total } = await get(`${path}/questions/${question.question_id}`, query);
    return { assignment, question, answers, total };
  }

  /** @param {Reviewing} reviewing */
  function draw({ assignment, question, answers, total }) {
    const { questions = [] } = assignment;
    refill(header, assignmentHeader(visit, assignment, "/review"));
    refill(chooser, question && questionSelect(visit, questions, question));
    if (!question) return nothingWaits(path, false);

    const { question_id } = question;
    const send = (/** @type {Correction} */ correction) =>
      put(`${path}/questions/${question_id}`, correction).then(remarking.follow);
    const title = terms.questionNumber({ number: questions.indexOf(question) + 1 });
    const items = answers.map((given) => toMark(given, question_id));
    const list = total > 0 ? markList(visit, items, total, !showsAll()) : noAnswers(questions);
    const key = keyCard(
      question,
      title,
      correctionButtons(question, send, { withExplanation: true }),
    );
    return h(".reviewing", key, h(".stack", list));
  }

  /** @param {Question[]} questions */
  function noAnswers(questions) {
    if (visit.query("q")) return noMatch();
    return showsAll()
      ? empty("exam", words.noAnswers)
      : nothingWaits(path, questions.some(isWaiting));
  }

  const region = await live(visit, load, draw);
  visit.onShown(() => focusFirstMark(region));
  const filters = h(
    ".row",
    chooser,
    searchBox(visit, terms.searchPeople),
    waitingFilter(visit, "waiting"),
  );
  return [header, filters, remarking.node, region];
}

/** @param {Question} question */
function isWaiting({ to_review = 0 }) {
  return to_review > 0;
}

/**
 * @param {GivenAnswer} given
 * @param {string} questionId
 * @returns {AnswerToMark}
 */
function toMark({ attempt_id, username, name, department, answer, mark }, questionId) {
  const path = `/attempts/${attempt_id}/marks/${questionId}`;
  return {
    id: path,
    who: name,
    detail: dotted(username, department),
    answer,
    mark,
    save: (change) => put(path, change),
  };
}

/**
 * @param {Visit} visit
 * @param {Question[]} questions
 * @param {Question} shown
 */
function questionSelect(visit, questions, shown) {
  /** @type {Choice[]} */
  const choices = questions.map(({ question_id, content, to_review: count = 0 }, index) => {
    const stem =
      content.stem.length > LONGEST_LABEL
        ? `${content.stem.slice(0, LONGEST_LABEL)}…`
        : content.stem;
    return [question_id, dotted(`${index + 1}. ${stem}`, count > 0 && terms.toReview({ count }))];
  });
  return Object.assign(filterSelect(visit, terms.question, "question", choices), {
    value: shown.question_id,
  });
}

/**
 * @param {string} path The assignment's.
 * @param {boolean} waitsElsewhere
 */
function nothingWaits(path, waitsElsewhere) {
  const onward = waitsElsewhere
    ? linkButton(words.nextQuestion, href(`${path}/review`), { kind: "primary" })
    : linkButton(words.seeResults, href(path));
  return empty("done", waitsElsewhere ? words.nothingWaitsHere : terms.nothingWaits, "", onward);
}
