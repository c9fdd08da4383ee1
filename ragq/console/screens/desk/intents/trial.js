// The box in which a question is tried against the intents.
import { submitButton } from "../../../components/buttons.js";
import { form } from "../../../components/form.js";
import { card } from "../../../components/page.js";
import { post } from "../../../lib/api.js";
import { fill, h } from "../../../lib/dom.js";
import { percent } from "../../../lib/format.js";
import { documentAddress } from "../../library/paths.js";
import { facts } from "../facts.js";
import { KNOWLEDGE } from "./nodes.js";
import { words } from "./words.js";

/** @import { Node } from "./nodes.js" */
/**
 * One of the questions in a question.
 * @typedef {object} Part
 * @property {string} question
 * @property {string | null} intent
 * @property {number | null} intentScore
 * @property {boolean} hasEvidence
 * @property {{path: string}[]} candidates
 */

const DOCUMENTS_SHOWN = 3;

/** @param {() => Node[]} currentNodes */
export function trial(currentNodes) {
  const outcome = h("div", { role: "status" });

  /** @param {import("../../../components/form.js").Values} values */
  async function onSubmit(values) {
    fill(outcome);
    /** @type {{parts: Part[]}} */
    const { parts } = await post("/intent-tree/try", { question: values.text("question") });
    fill(
      outcome,
      h(
        ".stack",
        parts.map((part) => partFacts(part, currentNodes())),
      ),
    );
  }

  const attributes = { name: "question", required: true, maxLength: 2000 };
  const question = h("input.grow", { ...attributes, "aria-label": words.trial });
  const row = h(".row", question, submitButton(words.try, { kind: undefined }));
  return card(words.trial, form({ onSubmit }, row), outcome);
}

/**
 * @param {Part} part
 * @param {Node[]} nodes
 */
function partFacts({ question, intent, intentScore, hasEvidence, candidates }, nodes) {
  const node = nodes.find(({ intentCode }) => intentCode === intent);
  const confidence = percent(Math.min(intentScore ?? 0, 1));
  const paths = [...new Set(candidates.map(({ path }) => path))].slice(0, DOCUMENTS_SHOWN);
  const wasSearched = (node?.kind ?? KNOWLEDGE) === KNOWLEDGE;
  return facts([
    [words.question, question],
    [
      words.intent,
      intent ? words.matched({ name: node?.name ?? intent, confidence }) : words.noIntent,
    ],
    [words.found, wasSearched && (hasEvidence ? paths.map(documentLink) : words.nothingFound)],
  ]);
}

/** @param {string} path */
function documentLink(path) {
  return h("div", h("a", { href: documentAddress(path) }, path));
}
