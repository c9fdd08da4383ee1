// What the questions that are answered by picking share.
import { badge } from "../../../components/badge.js";
import { h, newId } from "../../../lib/dom.js";
import { givenText, partsOf } from "./answers.js";
import { words } from "./words.js";

/** @import { Answer, Key, Option } from "../shapes.js" */
/** @import { Shown } from "./types.js" */

/** @typedef {{value: string | boolean, letter?: string, text: string}} Offer */

/**
 * @param {Option[]} options
 * @returns {Offer[]}
 */
export function offersOf(options) {
  return options.map(({ key, content }) => ({ value: key, letter: key, text: content }));
}

/**
 * Make radio buttons, with a way to take the choice back.
 * @param {Offer[]} offers
 * @param {Answer} answer
 * @param {(answer: Answer) => void} onChange
 */
export function pickOne(offers, answer, onChange) {
  const choose = (/** @type {Answer} */ value) => {
    clear.hidden = value === null;
    onChange(value);
  };
  const takeBack = () => {
    for (const input of list.querySelectorAll("input")) input.checked = false;
    list.querySelector("input")?.focus();
    choose(null);
  };
  const list = offerInputs("radio", offers, answer, ([value]) => choose(value ?? null));
  const clear = h(
    "button.link.clear-choice",
    { type: "button", hidden: answer === null, onclick: takeBack },
    words.clear,
  );
  return [list, clear];
}

/**
 * @param {"radio" | "checkbox"} type
 * @param {Offer[]} offers
 * @param {Answer} answer
 * @param {(values: Offer["value"][]) => void} onChange
 */
export function offerInputs(type, offers, answer, onChange) {
  const name = newId();
  const oninput = () =>
    onChange(rows.filter(({ input }) => input.checked).map(({ offer }) => offer.value));
  /** @type {{offer: Offer, input: HTMLInputElement}[]} */
  const rows = offers.map((offer) => ({
    offer,
    input: h("input", { type, name, checked: isAmong(offer, answer), oninput }),
  }));
  return h(
    ".offers",
    rows.map(({ offer, input }) => h("label.offer", input, offerText(offer))),
  );
}

/**
 * List what was on offer, saying which were chosen and which are right.
 * @param {Offer[]} offers
 * @param {Shown} shown
 */
export function showOffers(offers, { given, key }) {
  const row = (/** @type {Offer} */ offer) => {
    const [isChosen, isRight] = [isAmong(offer, given), isAmong(offer, key)];
    const isWrong = isChosen && key !== undefined && !isRight;
    const node = h(
      "li.offer",
      offerText(offer),
      isChosen && badge(words.chosen, isWrong ? "bad" : "info"),
      isRight && badge(words.key, "good"),
    );
    node.classList.toggle("right", isRight);
    node.classList.toggle("wrong", isWrong);
    return node;
  };
  // An answer from a class sheet is as someone wrote it, such as "ac" or "√".
  const isUnmatched = given !== undefined && !offers.some((offer) => isAmong(offer, given));
  return [h("ul.offers.plain-list", offers.map(row)), isUnmatched && givenText(given)];
}

/**
 * @param {Offer} offer
 * @param {Key | undefined} answer
 */
function isAmong(offer, answer) {
  return partsOf(answer).includes(String(offer.value));
}

/** @param {Offer} offer */
function offerText({ letter, text }) {
  return h("span.text.grow", letter && h("b", `${letter}. `), text);
}
