// One person's attempt, as its trainer sees it.
import { button, iconButton } from "../../../components/buttons.js";
import { confirmed, formDialog } from "../../../components/dialog.js";
import { field } from "../../../components/fields.js";
import { live } from "../../../components/live.js";
import { pageHeader } from "../../../components/page.js";
import { get, put, remove } from "../../../lib/api.js";
import { h } from "../../../lib/dom.js";
import { href } from "../../../lib/router.js";
import { common } from "../../../lib/words.js";
import { answeredQuestions, scoreCard } from "../attempts/feedback.js";
import { terms } from "../words.js";
import { words } from "./words.js";

/** @import { Values } from "../../../components/form.js" */
/** @import { Screen } from "../../../lib/router.js" */
/** @import { Attempt, Feedback, PaperQuestion } from "../shapes.js" */

/** @type {Screen} */
export default async function attemptOfPerson(visit) {
  const path = `/attempts/${visit.part("attempt")}`;
  const peopleAddress = href(`/assignments/${visit.part("id")}/people`);

  /**
   * @param {PaperQuestion} question
   * @param {Feedback} feedback
   */
  function changeMark({ question_id, stem }, { score, max_score, comment }) {
    /** @param {Values} values */
    async function onSubmit(values) {
      await put(`${path}/marks/${question_id}`, {
        score: values.number("score"),
        comment: values.text("comment"),
      });
      await region.reload();
    }
    const scoreBox = h("input", {
      name: "score",
      type: "number",
      value: score,
      min: 0,
      max: max_score,
      step: "any",
      required: true,
    });
    formDialog(
      { title: words.changeMark, action: common.save, onSubmit },
      h("p.text", stem),
      field(terms.markOutOf({ most: max_score }), scoreBox),
      field(terms.comment, h("textarea", { name: "comment", value: comment, maxLength: 2000 })),
    );
  }

  /** @param {Attempt} attempt */
  function draw(attempt) {
    const { name, title, username, status } = attempt;
    async function deleteAttempt() {
      const isSure = await confirmed({
        title: words.deleteAttempt,
        message: words.deleteAttemptHint({ name }),
        action: common.delete,
      });
      if (!isSure) return;
      await remove(path);
      visit.go(peopleAddress, { replace: true });
    }
    const actions = button(words.deleteAttempt, deleteAttempt, { icon: "trash" });
    return h(
      ".stack.reading-width",
      pageHeader(name, { hint: username, back: { label: title, href: peopleAddress }, actions }),
      scoreCard(attempt),
      answeredQuestions(
        attempt,
        (question, feedback) =>
          status !== "open" &&
          !feedback.void &&
          iconButton("edit", words.changeMark, () => changeMark(question, feedback), {
            small: true,
          }),
      ),
    );
  }

  const region = await live(visit, () => get(path), draw);
  return region;
}
