// Evaluation runs, as the server gives them.
import { get, request, withQuery } from "../../../lib/api.js";
import { href } from "../../../lib/router.js";
import { words } from "./words.js";

/**
 * @typedef {object} Run
 * @property {string} run_id
 * @property {string} name
 * @property {string[] | null} collections
 * @property {string} created_at
 * @property {"pending" | "running" | "completed" | "failed"} status
 * @property {number} progress From 0 to 100.
 * @property {Record<string, number> | null} overall
 */
/** @typedef {{key: string, name: string, shown: string, is_headline: boolean}} Measure */
/** @typedef {{run_id: string, name: string, created_at: string, measures: Measure[], warnings: string[]}} Scores */

/**
 * @param {{limit: number, offset?: number}} page
 * @returns {Promise<{runs: Run[], total: number}>}
 */
export async function loadRuns(page) {
  const { data, total } = await (await request("GET", withQuery("/eval/runs", page))).json();
  return { runs: data, total };
}

/**
 * @param {string} runId
 * @returns {Promise<Scores>}
 */
export async function loadScores(runId) {
  return { ...(await get(runPath(runId))), run_id: runId };
}

/** @param {string} runId */
export function runPath(runId) {
  return `/eval/runs/${encodeURIComponent(runId)}`;
}

/** @param {{run_id: string, name: string}} run */
export function nameOf({ run_id, name }) {
  return name || words.unnamed({ id: run_id });
}

/**
 * Give the link back to a run, for the header of a screen under it.
 * @param {Scores} run
 */
export function backTo(run) {
  return { label: nameOf(run), href: href(`/evaluation/${run.run_id}`) };
}
