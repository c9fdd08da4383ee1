// An exam laid out for paper.
import { button } from "../../../components/buttons.js";
import { checkbox } from "../../../components/fields.js";
import { live } from "../../../components/live.js";
import { pageHeader } from "../../../components/page.js";
import { get } from "../../../lib/api.js";
import { h } from "../../../lib/dom.js";
import { href } from "../../../lib/router.js";
import { asOnPaper } from "../questions/card.js";
import { questionTypes } from "../questions/types.js";
import { typeWords } from "../questions/words.js";
import { dotted } from "../standing.js";
import { terms } from "../words.js";
import { totalMarks } from "./facts.js";
import { words } from "./words.js";

/** @import { Screen } from "../../../lib/router.js" */
/** @import { Exam, Question } from "../shapes.js" */

const ROOM_TO_WRITE = "_".repeat(16);

/** @type {Screen} */
export default async function printExam(visit) {
  const path = `/exams/${visit.part("id")}`;
  /** @type {Exam} */
  const exam = await get(path);
  const withKey = () => visit.query("key") !== "";

  /**
   * @param {Question} question
   * @param {number} index
   */
  function item(question, index) {
    const facts = dotted(
      typeWords[question.question_type],
      terms.marks({ count: question.max_score }),
    );
    const stem = question.content.stem.replace(/_{3,}/g, ROOM_TO_WRITE);
    const shown = withKey() ? { key: question.content.answer } : {};
    return h(
      "li.stack.tight",
      h("p.text", h("b", `${index + 1}. `), stem, " ", h("small", `(${facts})`)),
      questionTypes[question.question_type].show(asOnPaper(question), shown),
    );
  }

  const draw = () =>
    h(
      ".card.stack.printed-paper",
      h("h2", exam.title),
      !withKey() && h("p.text", words.paperHeader({ total: totalMarks(exam) })),
      h("ol.plain-list", exam.questions.map(item)),
    );
  const toggleKey = () => visit.setQuery({ key: withKey() ? null : 1 }, { replace: true });
  const actions = [
    checkbox(words.withKey, { checked: withKey(), onchange: toggleKey }),
    button(words.print, () => print(), { kind: "primary" }),
  ];
  return [
    pageHeader(words.print, { back: { label: exam.title, href: href(path) }, actions }),
    await live(visit, async () => null, draw),
  ];
}
