// The dialog in which a trainer answers a question once and for all.

import { formDialog } from "../../../components/dialog.js";
import { checkbox, field, fieldset, select } from "../../../components/fields.js";
import { post } from "../../../lib/api.js";
import { writableCollections } from "../../../lib/collections.js";
import { h } from "../../../lib/dom.js";
import { words } from "./words.js";

/**
 * @typedef {object} Group
 * @property {string} group_id
 * @property {string[]} questions
 * @property {number} count
 * @property {number} refused
 * @property {number} voted_down
 * @property {string} last_asked
 * @property {string[] | null} collections Those in which an answer would reach every asker.
 */
/** @typedef {{path: string, task_id: string, still_listed: number, question: string}} Saved */

/** A form would change the line breaks in a value. */
const keyOf = encodeURIComponent;

/**
 * @param {Group | undefined} group Without one, the trainer types the question too.
 * @param {(saved: Saved) => unknown} onSaved
 */
export async function writeAnswer(group, onSaved) {
  const wordings = group?.questions ?? [];
  const hasChoice = wordings.length > 1;

  /** @param {import("../../../components/form.js").Values} values */
  async function onSubmit(values) {
    const question = values.text("question");
    const covered = values.list("covered");
    const saved = await post("/answers", {
      collection: values.text("collection"),
      question,
      answer: values.text("answer"),
      group_id: group?.group_id,
      keep: hasChoice ? wordings.filter((wording) => !covered.includes(keyOf(wording))) : [],
    });
    await onSaved({ ...saved, question });
  }

  const question = h("input", {
    name: "question",
    required: true,
    maxLength: 2000,
    value: wordings[0],
  });
  const answer = h("textarea", { name: "answer", required: true, maxLength: 20000, rows: 6 });
  answer.autofocus = group !== undefined;
  const choices = wordings.map((wording) =>
    checkbox(wording, { name: "covered", value: keyOf(wording), checked: true }),
  );
  formDialog(
    {
      title: words.write,
      action: words.save,
      wide: true,
      draft: `answer ${group?.group_id ?? ""}`,
      onSubmit,
    },
    field(words.question, question, words.questionHint),
    field(words.answer, answer, words.answerHint),
    await collectionField(group?.collections ?? []),
    hasChoice && fieldset(words.covered, h(".wording-choices", choices)),
  );
}

/**
 * Offer the collections that can be written to. One is chosen already only if there is no doubt.
 * @param {string[]} searched
 */
async function collectionField(searched) {
  const writable = await writableCollections();
  const suitable = writable.filter((name) => searched.length === 0 || searched.includes(name));
  /** @type {import("../../../components/fields.js").Choice[]} */
  const choices = writable.map((name) => [name, name]);
  const control = select([["", words.chooseCollection], ...choices], {
    name: "collection",
    required: true,
    value: suitable.length === 1 ? suitable[0] : "",
  });
  const hint = searched.length > 0 && words.reachHint({ names: searched.join(", ") });
  return field(words.saveIn, control, hint);
}
