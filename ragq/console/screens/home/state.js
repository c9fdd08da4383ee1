// Each part of the service, whether it works, and what to do if it does not.
import { badge } from "../../components/badge.js";
import { card } from "../../components/page.js";
import { h } from "../../lib/dom.js";
import { href } from "../../lib/router.js";
import { words as libraryWords } from "../library/words.js";
import { modelAdvice } from "./model-advice.js";
import { words } from "./words.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Tone } from "../../components/states.js" */
/** @import { NoReport, Report } from "./health.js" */
/** @typedef {{name: string, state: string, tone: Tone, detail?: Child}} Part */

/**
 * @param {Report | NoReport} report
 * @param {(() => unknown) | null} onChange Null while the set-up guide gives the advice instead.
 */
export function stateCard(report, onChange) {
  const parts = "failure" in report ? unknownParts(report) : knownParts(report, onChange);
  const isWell = parts.every(({ tone }) => tone === "good");
  const actions = isWell ? badge(words.allWell, "good") : badge(words.attention, "warn");
  const rows = parts.map(({ name, state, tone, detail }) =>
    h("li", h("strong", name), h(".part-detail", detail), badge(state, tone)),
  );
  return card({ title: words.state, actions }, h("ul.parts", rows));
}

/**
 * @param {NoReport} report
 * @returns {Part[]}
 */
function unknownParts({ failure }) {
  const others = [words.indexer, words.examiner, words.watcher, words.model, words.documents];
  return [
    { name: words.service, state: words.down, tone: "bad", detail: failure },
    ...others.map((name) => /** @type {Part} */ ({ name, state: words.unknown, tone: "plain" })),
  ];
}

/**
 * @param {Report} report
 * @param {(() => unknown) | null} onChange
 * @returns {Part[]}
 */
function knownParts(report, onChange) {
  const { version, workers, watcher } = report.health;
  return [
    { name: words.service, state: words.running, tone: "good", detail: words.version({ version }) },
    process(words.indexer, workers.indexer, words.indexerDown),
    process(words.examiner, workers.examiner, words.examinerDown),
    process(words.watcher, watcher, words.watcherDown),
    modelPart(report, onChange),
    documentsPart(report.documents),
  ];
}

/**
 * @param {string} name
 * @param {boolean} isRunning
 * @param {string} consequence
 * @returns {Part}
 */
function process(name, isRunning, consequence) {
  if (isRunning) return { name, state: words.running, tone: "good" };
  return { name, state: words.down, tone: "bad", detail: consequence };
}

/**
 * @param {Report} report
 * @param {(() => unknown) | null} onChange
 * @returns {Part}
 */
function modelPart(report, onChange) {
  const { status, model, remedy } = report.health.ollama;
  const name = words.model;
  if (status === "ready") {
    return { name, state: words.ready, tone: remedy ? "warn" : "good", detail: remedy ?? model };
  }
  const detail = onChange ? modelAdvice(report, onChange) : model;
  if (status === "down") return { name, state: words.down, tone: "bad", detail };
  return { name, state: words.missing, tone: "warn", detail };
}

/**
 * @param {Report["documents"]} counts
 * @returns {Part}
 */
function documentsPart({ ready = 0, pending = 0, indexing = 0, failed = 0 }) {
  const name = words.documents;
  const count = ready + pending + indexing + failed;
  const address = href("/library", { status: failed > 0 ? "failed" : null });
  const detail = [
    h("a", { href: address }, libraryWords.documentCount({ count })),
    pending + indexing > 0 && ` · ${words.beingRead({ count: pending + indexing })}`,
  ];
  if (count === 0) return { name, state: words.none, tone: "plain", detail };
  if (failed > 0)
    return { name, state: words.failedCount({ count: failed }), tone: "warn", detail };
  return { name, state: words.ready, tone: "good", detail };
}
