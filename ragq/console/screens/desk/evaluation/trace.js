// One question of a run: what was expected, found and answered. From a comparison, in both runs.
import { badge } from "../../../components/badge.js";
import { card, pageHeader } from "../../../components/page.js";
import { notice } from "../../../components/states.js";
import { get } from "../../../lib/api.js";
import { h } from "../../../lib/dom.js";
import { number } from "../../../lib/format.js";
import { href } from "../../../lib/router.js";
import { facts } from "../facts.js";
import { backTo, loadScores, nameOf, runPath } from "./api.js";
import { allMeasures, faultBadges } from "./outcome.js";
import { words } from "./words.js";

/** @typedef {{doc_id: string | null | undefined, text: string}} Passage */
/**
 * @typedef {object} Trace
 * @property {string} query
 * @property {string} kind
 * @property {string[]} history
 * @property {string[]} expected_doc_ids
 * @property {string[]} any_of
 * @property {string[]} evidence
 * @property {string[][]} answers
 * @property {string} ground_truth
 * @property {string} intent_l2
 * @property {string[]} sub_intents
 * @property {(string | null)[]} intent_leaf_ids
 * @property {string[]} retrieved_contexts
 * @property {(string | null)[]} retrieved_context_doc_ids
 * @property {Passage[]} excerpts
 * @property {string | null} answer
 * @property {string | null} error
 * @property {number | null} total_ms
 * @property {number | null} retrieval_ms
 * @property {string[]} faults
 * @property {import("./api.js").Measure[]} measures
 */

const OPENING_LENGTH = 60;

/** @type {import("../../../lib/router.js").Screen} */
export default async function trace(visit) {
  const [runId, beforeId] = [visit.part("id"), visit.query("before")];
  const [after, before] = await Promise.all([
    load(runId, visit.query("query")),
    beforeId ? load(beforeId, visit.query("was")) : null,
  ]);
  const comparison = href(`/evaluation/${runId}/compare`, { before: beforeId });
  const back = before ? { label: words.comparison, href: comparison } : backTo(after.run);
  const outcomes = before
    ? [
        outcome(`${words.before} · ${nameOf(before.run)}`, before.trace),
        outcome(`${words.after} · ${nameOf(after.run)}`, after.trace),
      ]
    : outcome(words.outcome, after.trace);
  return [
    pageHeader(after.trace.query, { back, hint: words.trace({ id: visit.query("query") }) }),
    expectations(after.trace),
    h(".trace-columns", outcomes),
  ];
}

/**
 * @param {string} runId
 * @param {string} queryId
 */
async function load(runId, queryId) {
  /** @type {Promise<Trace>} */
  const loading = get(`${runPath(runId)}/trace`, { query_id: queryId });
  const [run, trace] = await Promise.all([loadScores(runId), loading]);
  return { run, trace };
}

/** @param {Trace} trace */
function expectations(trace) {
  const list = facts([
    [words.earlierQuestions, trace.history.join("\n")],
    [words.documents, trace.expected_doc_ids.join("\n")],
    [words.anyOf, trace.any_of.join("\n")],
    [words.quotations, trace.evidence.join("\n")],
    [words.rightAnswer, trace.kind === "unanswerable" ? words.refusal : trace.ground_truth],
    [words.mustSay, trace.answers.map((spellings) => spellings.join(" / ")).join("\n")],
    [words.intent, trace.intent_l2],
  ]);
  return list.hasChildNodes() && card(words.expected, list);
}

/**
 * @param {string} title
 * @param {Trace} trace
 */
function outcome(title, trace) {
  const milliseconds = trace.total_ms ?? trace.retrieval_ms;
  const expected = [...trace.expected_doc_ids, ...trace.any_of];
  const ranked = trace.retrieved_contexts.map((text, rank) => ({
    doc_id: trace.retrieved_context_doc_ids[rank],
    text,
  }));
  return card(
    title,
    faultBadges(trace.faults),
    trace.error && notice("bad", trace.error),
    facts([
      [words.searchedFor, trace.sub_intents.join("\n")],
      [words.intent, trace.intent_leaf_ids.filter(Boolean).join(", ")],
      [words.time, milliseconds !== null && words.milliseconds({ time: number(milliseconds, 0) })],
    ]),
    trace.answer && [h("h3", words.answer), h("blockquote.text", trace.answer)],
    trace.excerpts.length > 0 && [h("h3", words.given), passages(trace.excerpts, expected)],
    h("h3", words.ranked),
    ranked.length > 0 ? passages(ranked, expected) : h("p.quiet", words.nothingFound),
    allMeasures(trace.measures),
  );
}

/**
 * List passages by their documents and their first words. Each unfolds to its whole text.
 * @param {Passage[]} found
 * @param {string[]} expected The ids of the documents that should be among them.
 */
function passages(found, expected) {
  const items = found.map(({ doc_id, text }, position) => {
    const opening = [...text].slice(0, OPENING_LENGTH).join("");
    const summary = h(
      "summary",
      `${position + 1}. ${doc_id ?? ""}`,
      expected.includes(doc_id ?? "") && badge(words.wasExpected, "good"),
      h("small", opening === text ? text : `${opening}…`),
    );
    return h("li", h("details", summary, h("blockquote.text", text)));
  });
  return h("ol.trace-passages", items);
}
