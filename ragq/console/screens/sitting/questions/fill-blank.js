import { button } from "../../../components/buttons.js";
import { field } from "../../../components/fields.js";
import { fill, h } from "../../../lib/dom.js";
import { Problem } from "../../../lib/errors.js";
import { givenText, LONGEST_TEXT, labelled, partsOf } from "./answers.js";
import { words } from "./words.js";

/** @import { Key } from "../shapes.js" */
/** @import { QuestionType } from "./types.js" */

const BLANK = "___";
const ANY_BLANK = /_{3,}/g;

/** @type {QuestionType} */
export const fillBlank = { usualMarks: 4, controls, show, editor };

/** @type {QuestionType["controls"]} */
function controls({ blank_count }, answer, onChange) {
  const oninput = () => {
    const texts = inputs.map((input) => input.value);
    onChange(texts.some((text) => text.trim()) ? texts : null);
  };
  // A phone's keyboard would otherwise offer, or correct the word to, the answer.
  const unaided = { autocomplete: "off", autocapitalize: "off", spellcheck: false };
  const inputs = Array.from({ length: blank_count }, (_, index) =>
    h("input", {
      value: partsOf(answer)[index] ?? "",
      maxLength: LONGEST_TEXT,
      ...unaided,
      oninput,
    }),
  );
  return h(
    ".columns",
    inputs.map((input, index) => field(words.blank({ number: index + 1 }), input)),
  );
}

/** @type {QuestionType["show"]} */
function show(_question, { given, key }) {
  const blanks = acceptedFor(key).map((texts) => texts.join(` ${words.or} `));
  return [
    given !== undefined && givenText(given),
    key !== undefined && labelled(words.key, blanks.join("; "), "key"),
  ];
}

/** @type {QuestionType["editor"]} */
function editor(content, stem) {
  const accepted = acceptedFor(content.answer);
  const count = () => (stem ? (stem.value.match(ANY_BLANK) ?? []).length : accepted.length);
  /** @type {HTMLTextAreaElement[]} A box outlives its blank, in case that is typed again. */
  const boxes = [];
  const list = h(".columns");

  function draw() {
    while (boxes.length < count()) {
      boxes.push(
        h("textarea", { rows: 2, required: true, value: accepted[boxes.length]?.join("\n") }),
      );
    }
    const shown = boxes.slice(0, count());
    return fill(
      list,
      shown.map((box, index) => field(words.accepted({ number: index + 1 }), box)),
    );
  }

  function insertBlank() {
    stem?.setRangeText(BLANK, stem.selectionStart, stem.selectionEnd, "end");
    stem?.dispatchEvent(new Event("input", { bubbles: true }));
    stem?.focus();
  }

  stem?.addEventListener("input", draw);
  const inserting = button(words.insertBlank, insertBlank, { icon: "add", small: true });
  return {
    node: [
      stem && h(".row", inserting, h("small", words.blankHint)),
      h(".stack.tight", draw(), h("small", words.acceptedHint)),
    ],
    read: () => ({ answer: boxes.slice(0, count()).map((box) => linesOf(box.value)) }),
    check() {
      if (count() === 0) throw new Problem(words.needsBlank);
    },
  };
}

/**
 * Give the texts that each blank accepts.
 * @param {Key | undefined} key
 */
function acceptedFor(key) {
  const blanks = Array.isArray(key) ? key : partsOf(key);
  return blanks.map(partsOf);
}

/** @param {string} text */
function linesOf(text) {
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}
