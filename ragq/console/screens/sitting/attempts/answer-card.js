import { badge } from "../../../components/badge.js";
import { button, iconButton } from "../../../components/buttons.js";
import { fill, h, newId } from "../../../lib/dom.js";
import { draft } from "../../../lib/drafts.js";
import { isAnswered } from "../questions/answers.js";
import { questionTop } from "../questions/card.js";
import { questionTypes } from "../questions/types.js";
import { terms } from "../words.js";
import { answerWithFeedback, scoreBadge } from "./feedback.js";
import { words } from "./words.js";

/** @import { Answer, Attempt, Feedback, PaperQuestion } from "../shapes.js" */

/**
 * @typedef {object} CardListener
 * @property {(answer: Answer) => void} onAnswer
 * @property {() => unknown} onCheck In practice, the sitter wants to see the key.
 * @property {() => void} onFlag
 */

/** One question of an open attempt, with the controls that answer it. */
export class AnswerCard {
  #unsaved = Object.assign(badge(words.notSaved, "warn"), { hidden: true });
  #body = h(".stack.tight", { tabIndex: -1 });
  #question;
  #answer;
  #flag;

  /**
   * @param {Attempt} attempt
   * @param {PaperQuestion} question
   * @param {number} place Counted from 1.
   * @param {Answer} answer
   * @param {CardListener} listener
   */
  constructor(attempt, question, place, answer, listener) {
    this.questionId = question.question_id;
    this.place = place;
    this.#question = question;
    this.#answer = answer;
    this.#flag = flagButton(draft(`flag ${attempt.attempt_id} ${place}`), place, listener.onFlag);

    const checking = button(
      words.check,
      () => {
        // The answer is final from here on, even if its key is slow to come.
        controls.disabled = true;
        this.#body.focus({ preventScroll: true });
        return listener.onCheck();
      },
      { disabled: answer === null },
    );
    const inputs = questionTypes[question.question_type].controls(question, answer, (given) => {
      this.#answer = given;
      checking.disabled = given === null;
      listener.onAnswer(given);
    });
    const stem = h("p.stem.text", { id: newId() }, question.stem);
    const controls = h(
      "fieldset.stack.tight",
      { "aria-labelledby": stem.id },
      inputs,
      attempt.practice && h(".row", checking),
    );
    const top = questionTop(
      question,
      terms.questionNumber({ number: place }),
      this.#unsaved,
      this.#flag,
    );
    this.node = h("section.card.question", { tabIndex: -1 }, top, stem, fill(this.#body, controls));
    this.showFeedback(attempt.feedback?.[this.questionId]);
  }

  get isAnswered() {
    return isAnswered(this.#answer);
  }

  get isFlagged() {
    return this.#flag.ariaPressed === "true";
  }

  /** @param {boolean} isUnsaved */
  showUnsaved(isUnsaved) {
    this.#unsaved.hidden = !isUnsaved;
  }

  /** @param {Feedback | undefined} feedback */
  showFeedback(feedback) {
    if (!feedback) return;
    fill(
      this.#body,
      h(".row", scoreBadge(feedback)),
      answerWithFeedback(this.#question, this.#answer, feedback),
    );
  }
}

/**
 * Make the button that flags a question to come back to. Flags stay on this device.
 * @param {ReturnType<typeof draft>} kept
 * @param {number} place
 * @param {() => void} onFlag
 */
function flagButton(kept, place, onFlag) {
  const toggle = () => {
    kept.write(!kept.read());
    node.ariaPressed = String(kept.read());
    onFlag();
  };
  const node = iconButton("flag", words.flag({ number: place }), toggle, { small: true });
  node.ariaPressed = String(kept.read() === true);
  return node;
}
