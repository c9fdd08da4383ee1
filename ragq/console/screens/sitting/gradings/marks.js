// The marks of a class sheet, to review and to correct.
import { button, linkButton } from "../../../components/buttons.js";
import { formDialog } from "../../../components/dialog.js";
import { checkbox } from "../../../components/fields.js";
import { searchBox } from "../../../components/filters.js";
import { live } from "../../../components/live.js";
import { paging } from "../../../components/pager.js";
import { empty, noMatch } from "../../../components/states.js";
import { get, post, put, request } from "../../../lib/api.js";
import { h, refill } from "../../../lib/dom.js";
import { href } from "../../../lib/router.js";
import { correctionButtons, remarkReport } from "../marks/corrections.js";
import { focusFirstMark, markList, waitingFilter } from "../marks/mark-list.js";
import { keyText } from "../questions/answers.js";
import { keyCard } from "../questions/card.js";
import { terms } from "../words.js";
import { gradingHeader } from "./header.js";
import { words } from "./words.js";

/** @import { Values } from "../../../components/form.js" */
/** @import { Screen } from "../../../lib/router.js" */
/** @import { Correction } from "../marks/corrections.js" */
/** @import { AnswerToMark } from "../marks/mark-list.js" */
/** @import { Answer, Content, Mark, TypeName } from "../shapes.js" */
/** @import { Grading } from "./header.js" */

/**
 * @typedef {object} StoredAnswer
 * @property {string} question_id
 * @property {TypeName} question_type
 * @property {Content} question_content
 * @property {Answer} student_answer
 * @property {number} max_score
 * @property {string} student
 * @property {{department: string}} [student_details]
 * @property {boolean} [is_void]
 */
/** @typedef {{position: number, answer: StoredAnswer, result: Mark}} PlacedMark */
/** @typedef {Grading & {marks: PlacedMark[], total: number}} MarkPage */

const REFRESH_MS = 2000;

/** @type {Screen} */
export default async function marks(visit) {
  const path = `/gradings/${visit.part("id")}`;
  const header = h(".stack");
  const remarking = remarkReport(visit, () => region.reload());
  const remark = (/** @type {object} */ request) =>
    post(`${path}/remark`, request).then(remarking.follow);
  const showsWaiting = () => visit.query("show") === "waiting";

  /** @returns {Promise<MarkPage>} */
  const load = () =>
    get(`${path}/marks`, {
      ...paging(visit),
      q: visit.query("q"),
      question_id: visit.query("question"),
      waiting: showsWaiting(),
    });

  /**
   * @param {PlacedMark} mark
   * @returns {AnswerToMark}
   */
  function toMark({ position, answer, result }) {
    const { question_id, question_content } = answer;
    const stem = question_id
      ? h("a", { href: href(path, { question: question_id }) }, question_content.stem)
      : question_content.stem;
    return {
      id: `${path} ${position}`,
      who: answer.student || words.unnamed,
      detail: answer.student_details?.department,
      question: !visit.query("question") && [h("p.text", stem), keyText(question_content.answer)],
      answer: answer.student_answer,
      mark: result,
      save: (change) => put(`${path}/marks/${position}`, change),
    };
  }

  /** @param {StoredAnswer} answer */
  function keyOf({ question_content, is_void, ...answer }) {
    const question = { ...answer, content: question_content, void: is_void };
    const send = (/** @type {Correction} */ correction) =>
      remark({ questions: { [answer.question_id]: correction } });
    return keyCard(
      question,
      terms.question,
      correctionButtons(question, send, { withExplanation: false }),
    );
  }

  /** @param {MarkPage} page */
  function draw(page) {
    const [first] = page.marks;
    const isOfOneQuestion = visit.query("question") !== "";
    const nothing =
      showsWaiting() && !visit.query("q") ? empty("done", terms.nothingWaits) : noMatch();
    const list =
      page.total === 0
        ? nothing
        : markList(visit, page.marks.map(toMark), page.total, showsWaiting());
    const markAgain = button(words.markAgain, () => askHowToRemark(page, remark), {
      icon: "refresh",
    });
    refill(header, gradingHeader(visit, page, "", markAgain));
    return isOfOneQuestion && first
      ? h(".reviewing", keyOf(first.answer), h(".stack", list))
      : list;
  }

  const region = await live(visit, load, draw, {
    every: REFRESH_MS,
    while: ({ counts }) => "pending" in counts,
  });
  visit.onShown(() => focusFirstMark(region));
  const filters = h(
    ".row",
    searchBox(visit, terms.searchPeople),
    waitingFilter(visit, "all"),
    visit.query("question") && linkButton(words.everyQuestion, href(path)),
  );
  return [header, filters, remarking.node, region];
}

/**
 * @param {Grading} grading
 * @param {(request: object) => Promise<unknown>} remark
 */
function askHowToRemark({ exam_title }, remark) {
  const onSubmit = (/** @type {Values} */ values) =>
    remark({ from_exam: values.text("keys") === "exam" });
  formDialog(
    { title: words.markAgain, action: words.markAgain, onSubmit },
    h(
      "div",
      checkbox(words.asItStands, { type: "radio", name: "keys", value: "own", checked: true }),
      exam_title !== null &&
        checkbox(words.fromExam, { type: "radio", name: "keys", value: "exam" }),
    ),
    h("p.quiet", words.markAgainHint),
  );
}
