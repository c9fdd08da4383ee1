// How an answer was made: the time of each stage, what each part found, and the prompt.
import { badge } from "../../components/badge.js";
import { openDialog } from "../../components/dialog.js";
import { figures } from "../../components/page.js";
import { table } from "../../components/table.js";
import { get } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { number } from "../../lib/format.js";
import { wordFor } from "../../lib/language.js";
import { documentAddress } from "../library/paths.js";
import { stageNames, words } from "./words.js";

/**
 * @typedef {object} Candidate
 * @property {string} chunkId
 * @property {string} path
 * @property {number | null} page
 * @property {number} score
 * @property {number} keyword
 * @property {number | null} similarity
 */
/** @typedef {{question: string, intent: string | null, hasEvidence: boolean, candidates: Candidate[]}} Part */
/**
 * @typedef {object} Trace
 * @property {Part[]} parts
 * @property {number} promptTokens
 * @property {number} answerTokens
 * @property {Record<string, number>} milliseconds
 * @property {{role: string, content: string}[]} [prompt]
 */

/** @param {string} messageId */
export async function openTrace(messageId) {
  const trace = await get(`/conversations/messages/${messageId}/trace`);
  openDialog(words.trace, traceView(trace), { wide: true });
}

/** @param {Trace} trace */
function traceView({ parts, promptTokens, answerTokens, milliseconds, prompt = [] }) {
  const stages = Object.entries(milliseconds).filter(([, time]) => time >= 1);
  /** @type {[string, string][]} */
  const entries = stages.map(([stage, time]) => [
    wordFor(stageNames, stage),
    `${number(time, 0)} ms`,
  ]);
  if (promptTokens > 0) {
    entries.push([words.promptTokens, number(promptTokens)]);
    entries.push([words.answerTokens, number(answerTokens)]);
  }
  const messages = prompt.map(({ content }) => h("pre", content));
  return [
    figures(entries),
    parts.map(partView),
    prompt.length > 0 && h("details", h("summary", words.prompt), h(".stack.tight", messages)),
  ];
}

/** @param {Part} part */
function partView({ question, intent, hasEvidence, candidates }) {
  const heading = h(
    ".row",
    h("h3.text", question),
    hasEvidence ? badge(words.hasEvidence, "good") : badge(words.noEvidence, "warn"),
    intent && badge(words.intent({ name: intent }), "info"),
  );
  return h(".stack.tight", heading, candidates.length > 0 && candidatesTable(candidates));
}

/** @param {Candidate[]} candidates */
function candidatesTable(candidates) {
  const link = (/** @type {Candidate} */ { path, chunkId }) =>
    h("a", { href: documentAddress(path, { chunk: chunkId }) }, path);
  const hasPages = candidates.some(({ page }) => page !== null);
  return table(candidates, [
    { label: words.document, kind: "main", cell: link },
    hasPages && { label: words.page, kind: "number", cell: ({ page }) => page },
    { label: words.score, kind: "number", cell: ({ score }) => score.toFixed(2) },
    { label: words.keywords, kind: "number", cell: ({ keyword }) => keyword.toFixed(2) },
    { label: words.meaning, kind: "number", cell: ({ similarity }) => similarity?.toFixed(2) },
  ]);
}
