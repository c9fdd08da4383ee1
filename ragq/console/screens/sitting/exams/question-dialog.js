import { formDialog } from "../../../components/dialog.js";
import { field, select } from "../../../components/fields.js";
import { notice } from "../../../components/states.js";
import { h, refill } from "../../../lib/dom.js";
import { draft } from "../../../lib/drafts.js";
import { common } from "../../../lib/words.js";
import { questionTypes, typeNames } from "../questions/types.js";
import { typeWords } from "../questions/words.js";
import { terms } from "../words.js";
import { words } from "./words.js";

/** @import { Question, TypeName } from "../shapes.js" */

/** @typedef {Pick<Question, "question_type" | "max_score" | "content">} Written */

/** @type {Written} */
const UNWRITTEN = {
  question_type: "single_choice",
  max_score: questionTypes.single_choice.usualMarks,
  content: { stem: "", answer: null, explanation: "" },
};

/**
 * Open a dialog for writing a question. What is typed is kept until it has been saved.
 * @param {string} title
 * @param {string} draftName
 * @param {Written | null} stored Null for a new question, whose type can still be chosen.
 * @param {(question: Written) => Promise<unknown>} save
 */
export function questionDialog(title, draftName, stored, save) {
  const kept = draft(draftName);
  const body = h(".stack");
  let fields = fieldsFor(kept.read() ?? stored ?? UNWRITTEN);

  /** @param {Written} question */
  function fieldsFor(question) {
    const made = questionFields(question, stored ? null : changeType);
    refill(body, made.node);
    return made;
  }

  /** @param {TypeName} question_type */
  function changeType(question_type) {
    const { stem, explanation, data } = fields.read().content;
    const content = { stem, explanation, answer: null, data: { options: data?.options } };
    fields = fieldsFor({
      question_type,
      max_score: questionTypes[question_type].usualMarks,
      content,
    });
    kept.write(fields.read());
  }

  function discard() {
    kept.clear();
    fields = fieldsFor(stored ?? UNWRITTEN);
    restored?.remove();
  }

  async function onSubmit() {
    fields.check?.();
    await save(fields.read());
    kept.clear();
  }

  const discarding = h("button.link", { type: "button", onclick: discard }, words.discard);
  const restored = kept.read() ? notice("info", words.restored, " ", discarding) : null;
  body.addEventListener("input", () => kept.write(fields.read()));
  formDialog({ title, action: common.save, wide: true, onSubmit }, restored, body);
}

/**
 * @param {Written} question
 * @param {((type: TypeName) => void) | null} changeType
 */
function questionFields({ question_type, max_score, content }, changeType) {
  const type = select(
    typeNames.map((name) => [name, typeWords[name]]),
    {
      name: "type",
      value: question_type,
      disabled: !changeType,
      onchange: () => changeType?.(/** @type {TypeName} */ (type.value)),
    },
  );
  const marks = h("input", {
    type: "number",
    value: max_score,
    min: 0,
    max: 10_000,
    step: "any",
    required: true,
  });
  const stem = h("textarea", { rows: 3, value: content.stem, required: true, autofocus: true });
  const explanation = h("textarea", { rows: 2, value: content.explanation });
  const key = questionTypes[question_type].editor(content, stem);
  return {
    node: [
      h(".type-and-marks", field(words.type, type), field(words.marks, marks)),
      field(words.stem, stem),
      key.node,
      field(terms.explanation, explanation, terms.explanationHint),
    ],
    check: key.check,
    /** @returns {Written} */
    read: () => ({
      question_type,
      max_score: Number(marks.value),
      content: { stem: stem.value, explanation: explanation.value, ...key.read() },
    }),
  };
}
