// What the service says of itself just now.
import { get } from "../../lib/api.js";
import { messageOf } from "../../lib/errors.js";
import { can, session } from "../../lib/session.js";

/**
 * @typedef {object} Model
 * @property {"ready" | "no_model" | "down"} status
 * @property {string} model
 * @property {string} [server]
 * @property {string | null} remedy
 */
/**
 * @typedef {object} Health
 * @property {string} version
 * @property {{indexer: boolean, examiner: boolean}} workers
 * @property {boolean} watcher
 * @property {Model} ollama
 * @property {string | null} documents_folder
 */
/** @typedef {{is_running: boolean, completed: number, total: number, error: string | null}} Download */
/** @typedef {{has_documents: boolean, has_people: boolean, download: Download}} Setup */
/**
 * @typedef {object} Report
 * @property {Health} health
 * @property {import("../library/shelf.js").Shelf["by_status"]} documents
 * @property {Setup | null} setup Null unless the user administers the whole service.
 */
/** @typedef {{failure: string}} NoReport */

/** A service that takes longer than this counts as down. */
const PATIENCE_MS = 8000;

/**
 * Ask afresh. A failure is a state to show, since the last good report would now be untrue.
 * @returns {Promise<Report | NoReport>}
 */
export async function loadReport() {
  const options = { signal: AbortSignal.timeout(PATIENCE_MS) };
  const runsTheService = can("admin") && session.me?.collections === null;
  try {
    const [health, shelf, setup] = await Promise.all([
      get("/health", {}, options),
      can("editor") ? get("/library", { limit: 1 }, options) : null,
      runsTheService ? get("/setup", {}, options) : null,
    ]);
    // Once a login has ended, /health says no more than that it is up. This leads to logging in.
    if (!health.role) await get("/auth/me", {}, options);
    return { health, documents: shelf?.by_status ?? {}, setup };
  } catch (error) {
    return { failure: messageOf(error) };
  }
}
