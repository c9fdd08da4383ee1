// The types of question. Each has a module that says how it is answered, shown and edited.
import { fillBlank } from "./fill-blank.js";
import { multipleChoice } from "./multiple-choice.js";
import { singleChoice } from "./single-choice.js";
import { trueFalse } from "./true-false.js";
import { written } from "./written.js";

/** @import { Child } from "../../../lib/dom.js" */
/** @import { Answer, Content, Key, PaperQuestion, TypeName } from "../shapes.js" */

/**
 * What to show of a question. With neither field, it is as on a printed paper.
 * @typedef {object} Shown
 * @property {Answer} [given] Null if the question was left unanswered.
 * @property {Key} [key]
 */
/**
 * @typedef {object} KeyEditor
 * @property {Child} node
 * @property {() => Pick<Content, "answer" | "data">} read Gives what is typed, finished or not.
 * @property {() => void} [check] Throws a Problem if it is not finished.
 */
/**
 * @typedef {object} QuestionType
 * @property {number} usualMarks
 * @property {(question: PaperQuestion, answer: Answer, onChange: (answer: Answer) => void) => Child} controls
 * @property {(question: PaperQuestion, shown: Shown) => Child} show
 * @property {(content: Content, stem?: HTMLTextAreaElement) => KeyEditor} editor
 *   Without `stem`, people have already answered the question, and only its key may change.
 */

/** @type {Record<TypeName, QuestionType>} */
export const questionTypes = {
  single_choice: singleChoice,
  multiple_choice: multipleChoice,
  true_false: trueFalse,
  fill_blank: fillBlank,
  subjective: written,
};

export const typeNames = /** @type {TypeName[]} */ (Object.keys(questionTypes));
