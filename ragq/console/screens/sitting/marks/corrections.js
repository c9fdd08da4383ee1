// Correcting a key or voiding a question after people have answered it.
import { button } from "../../../components/buttons.js";
import { confirmed, formDialog } from "../../../components/dialog.js";
import { field } from "../../../components/fields.js";
import { notice } from "../../../components/states.js";
import { table } from "../../../components/table.js";
import { taskProgress } from "../../../components/task-progress.js";
import { fill, h } from "../../../lib/dom.js";
import { number } from "../../../lib/format.js";
import { questionTypes } from "../questions/types.js";
import { terms } from "../words.js";
import { words } from "./words.js";

/** @import { Visit } from "../../../lib/router.js" */
/** @import { Key, Question, ScoringPoint } from "../shapes.js" */

/** @typedef {{answer?: Key, scoring_points?: ScoringPoint[], explanation?: string, void?: boolean}} Correction */
/** @typedef {{student: string, before: number, after: number}} MovedTotal */

/**
 * Make the buttons that correct a question.
 * @param {Question} question
 * @param {(correction: Correction) => Promise<unknown>} send
 * @param {{withExplanation: boolean}} options Whether anyone will be shown an explanation.
 */
export function correctionButtons(question, send, { withExplanation }) {
  const { content } = question;

  function correct() {
    const key = questionTypes[question.question_type].editor(content);
    const explanation = h("textarea", { rows: 2, value: content.explanation });
    async function onSubmit() {
      key.check?.();
      const { answer, data } = key.read();
      await send({ answer, scoring_points: data?.scoring_points, explanation: explanation.value });
    }
    formDialog(
      { title: words.correct, action: words.markAgain, wide: true, onSubmit },
      h("p.text", content.stem),
      key.node,
      withExplanation && field(terms.explanation, explanation, terms.explanationHint),
      notice("plain", words.correctHint),
    );
  }

  async function withdraw() {
    const message = `${content.stem}\n\n${words.voidHint}`;
    if (await confirmed({ title: words.voidQuestion, message, action: words.voidAction })) {
      await send({ void: true });
    }
  }

  if (question.void) return button(words.restore, () => send({ void: false }), { small: true });
  return [
    button(words.correct, correct, { small: true }),
    button(words.voidAction, withdraw, { small: true }),
  ];
}

/**
 * Make a place that shows the progress of marking again, and then whose totals changed.
 * @param {Visit} visit
 * @param {() => Promise<unknown>} reload Loads the marks again.
 */
export function remarkReport(visit, reload) {
  const node = h("div");

  /** @param {{moved: MovedTotal[]}} result */
  async function done({ moved }) {
    await reload();
    const listed = table(moved, [
      { label: terms.name, kind: "main", cell: (total) => total.student },
      { label: words.before, kind: "number", cell: (total) => number(total.before, 2) },
      { label: words.after, kind: "number", cell: (total) => number(total.after, 2) },
    ]);
    return h(
      ".stack.tight",
      notice("good", words.moved({ count: moved.length })),
      moved.length > 0 && h("details", h("summary", words.whoMoved), listed),
    );
  }

  /** @param {{task_id: string}} started */
  function follow({ task_id }) {
    fill(node, taskProgress(visit, task_id, { label: words.marking, done })).scrollIntoView({
      block: "nearest",
    });
    return reload();
  }

  return { node, follow };
}
