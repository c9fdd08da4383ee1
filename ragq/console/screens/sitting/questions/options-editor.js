import { button, iconButton } from "../../../components/buttons.js";
import { checkbox, fieldset } from "../../../components/fields.js";
import { h, newId, refill } from "../../../lib/dom.js";
import { Problem } from "../../../lib/errors.js";
import { isAnswered, partsOf } from "./answers.js";
import { offerInputs } from "./picking.js";
import { words } from "./words.js";

/** @import { Answer, Content } from "../shapes.js" */
/** @import { Offer } from "./picking.js" */
/** @import { KeyEditor } from "./types.js" */

const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const USUAL_COUNT = 4;

/** @typedef {{text: string, isRight: boolean}} OptionRow */

/**
 * Edit a question's options, and which of them are right. Empty options are left out.
 * @param {"radio" | "checkbox"} type
 * @param {Content} content
 * @returns {KeyEditor}
 */
export function optionsEditor(type, content) {
  const name = newId();
  const rightKeys = partsOf(content.answer);
  /** @type {OptionRow[]} */
  let rows = (content.data?.options ?? []).map((option) => ({
    text: option.content,
    isRight: rightKeys.includes(option.key),
  }));
  if (rows.length === 0) {
    rows = Array.from({ length: USUAL_COUNT }, () => ({ text: "", isRight: false }));
  }
  let keepsOrder = content.data?.keep_order ?? false;
  const list = h(".stack.tight");
  const draw = () => refill(list, rows.map(drawRow));

  /**
   * @param {OptionRow} row
   * @param {number} index
   */
  function drawRow(row, index) {
    const letter = LETTERS.charAt(index);
    const mark = () => {
      if (type === "radio") for (const other of rows) other.isRight = false;
      row.isRight = right.checked;
    };
    const drop = () => {
      rows = rows.filter((other) => other !== row);
      draw();
    };
    const right = h("input", {
      type,
      name,
      checked: row.isRight,
      "aria-label": words.isRight({ letter }),
      oninput: mark,
    });
    const text = h("textarea", {
      rows: 1,
      value: row.text,
      "aria-label": words.option({ letter }),
    });
    text.addEventListener("input", () => {
      row.text = text.value;
    });
    const dropping = iconButton("close", words.removeOption({ letter }), drop, {
      disabled: rows.length <= 2,
    });
    return h(".editor-row", h("label.choice", right, h("b", letter)), text, dropping);
  }

  function add() {
    if (rows.length < LETTERS.length) rows.push({ text: "", isRight: false });
    draw().lastElementChild?.querySelector("textarea")?.focus();
  }

  const filled = () => rows.filter(({ text }) => text.trim());
  const keepOrder = checkbox(words.keepOrder, {
    checked: keepsOrder,
    oninput: () => {
      keepsOrder = !keepsOrder;
    },
  });
  return {
    node: [
      fieldset(words.options, draw()),
      h(".row", button(words.addOption, add, { icon: "add", small: true }), keepOrder),
    ],
    read() {
      const options = filled().map(({ text }, index) => ({
        key: LETTERS.charAt(index),
        content: text.trim(),
      }));
      const answer = filled().flatMap(({ isRight }, index) =>
        isRight ? [LETTERS.charAt(index)] : [],
      );
      return {
        answer: type === "radio" ? (answer[0] ?? null) : answer,
        data: { options, keep_order: keepsOrder },
      };
    },
    check() {
      if (filled().length < 2) throw new Problem(words.needsOptions);
      if (!filled().some(({ isRight }) => isRight)) throw new Problem(words.needsKey);
    },
  };
}

/**
 * Edit which of a fixed set of offers are right.
 * @param {"radio" | "checkbox"} type
 * @param {Offer[]} offers
 * @param {Content} content
 * @returns {KeyEditor}
 */
export function keyPicker(type, offers, content) {
  let answer = /** @type {Answer} */ (content.answer);
  const inputs = offerInputs(type, offers, answer, (values) => {
    answer = type === "radio" ? (values[0] ?? null) : values;
  });
  return {
    node: fieldset(words.key, inputs),
    read: () => ({ answer }),
    check() {
      if (!isAnswered(answer)) throw new Problem(words.needsKey);
    },
  };
}
