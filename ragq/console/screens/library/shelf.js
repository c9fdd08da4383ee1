// What the library lists, and how a document's state is shown.
import { badge } from "../../components/badge.js";
import { statusNames, words } from "./words.js";

/**
 * @typedef {object} LibraryDocument
 * @property {string} path
 * @property {string} filename
 * @property {number} size
 * @property {"pending" | "indexing" | "ready" | "failed"} status
 * @property {string | null} error
 * @property {string[]} notes
 * @property {number} chunk_count
 * @property {string} modified_at
 * @property {string} [failed_replacement]
 */
/** @typedef {{name: string, path: string, document_count: number}} Folder */
/**
 * @typedef {object} Shelf
 * @property {Folder[]} folders
 * @property {LibraryDocument[]} documents
 * @property {number} total
 * @property {Partial<Record<LibraryDocument["status"], number>>} by_status
 */

const TONES = /** @type {const} */ ({
  ready: "good",
  indexing: "info",
  pending: "plain",
  failed: "bad",
});

/** @param {LibraryDocument} document */
export function statusBadge({ status, notes, failed_replacement }) {
  if (failed_replacement) return badge(words.replacementFailed, "bad");
  if (status === "ready" && notes.length > 0) return badge(words.partlyRead, "warn");
  return badge(statusNames[status], TONES[status]);
}

/**
 * Give what is wrong with a document, if anything is.
 * @param {LibraryDocument} document
 */
export function troubleWith({ error, failed_replacement: reason }) {
  return reason ? words.earlierVersionKept({ reason }) : error;
}

/** @param {LibraryDocument} document */
export function isUnderWay({ status }) {
  return status === "pending" || status === "indexing";
}
