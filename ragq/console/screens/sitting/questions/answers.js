// Answers and keys of any type.
import { h } from "../../../lib/dom.js";
import { terms } from "../words.js";
import { words } from "./words.js";

/** @import { Child } from "../../../lib/dom.js" */
/** @import { Answer, Key } from "../shapes.js" */

/** The server refuses a longer text. */
export const LONGEST_TEXT = 20_000;

/**
 * Give the parts of an answer or a key as texts: its letters, its blanks, or its one text.
 * @param {Key | undefined} answer
 */
export function partsOf(answer) {
  return [answer ?? []].flat().map((part) => String(part ?? ""));
}

/**
 * Say whether an answer is complete. One with an empty blank is not.
 * @param {Answer | undefined} answer
 */
export function isAnswered(answer) {
  const parts = partsOf(answer);
  return parts.length > 0 && parts.every((part) => part.trim() !== "");
}

/**
 * Put an answer into words, just as it was given.
 * @param {Answer} answer
 */
function answerText(answer) {
  if (typeof answer === "boolean") return answer ? words.true : words.false;
  const parts = partsOf(answer).map((part) => part.trim());
  return parts.some(Boolean) ? parts.map((part) => part || "–").join("; ") : "";
}

/**
 * Show an answer as a text under its label.
 * @param {Answer} answer
 */
export function givenText(answer) {
  return labelled(terms.answer, answerText(answer) || h("span.quiet", words.noAnswer));
}

/**
 * Show a key on one line, for where there is no room for its whole question.
 * @param {Key} key
 */
export function keyText(key) {
  const text = typeof key === "boolean" ? answerText(key) : partsOf(key).join("; ");
  return labelled(words.key, text, "key");
}

/**
 * @param {string} label
 * @param {Child} content
 * @param {"plain" | "key"} [kind]
 */
export function labelled(label, content, kind = "plain") {
  return h(`.labelled.${kind}`, h("small", label), h(".text", content));
}
