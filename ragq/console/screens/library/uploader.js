// The files being uploaded, and what became of each. They go on while the user looks elsewhere.
import { formData, get, postWithProgress } from "../../lib/api.js";
import { hasCode, hasReason, messageOf } from "../../lib/errors.js";
import { sleep } from "../../lib/router.js";
import { session } from "../../lib/session.js";
import { followTask } from "../../lib/tasks.js";
import { folderOf } from "./paths.js";
import { isUnderWay, troubleWith } from "./shelf.js";
import { words } from "./words.js";

/** @import { Shelf } from "./shelf.js" */
/** @typedef {"waiting" | "sending" | "reading" | "ready" | "failed" | "exists" | "skipped"} State */
/**
 * @typedef {object} Upload
 * @property {File} file
 * @property {string} path Where it goes in the library.
 * @property {State} state
 * @property {string} detail Why it failed, or what of it was not read.
 * @property {boolean} mayReplace
 * @property {boolean} [isWorthRetrying] Whether it failed for no fault of the file's.
 * @property {number} sentShare From 0 to 1.
 */
/** @typedef {{status: string, path?: string, reason?: string, message?: string}} Outcome */

const MEGABYTE = 1 << 20;
const BATCH_FILES = 20;
const BATCH_BYTES = 8 * MEGABYTE;
const QUEUE_FULL_WAIT_MS = 3000;
/** @type {Record<string, State>} The refusals that are not failures. */
const STATE_FOR_REASON = { upload_would_replace: "exists", file_name_ignored: "skipped" };

/** It sends "change" when any upload moves on, and "saved" when the library has changed. */
class Uploader extends EventTarget {
  /** @type {Upload[]} */
  uploads = [];
  #isSending = false;
  /** Tasks are followed one after another, or a large folder would poll hundreds at once. */
  #following = Promise.resolve();

  /**
   * @param {import("../../components/file-drop.js").Chosen[]} chosen
   * @param {string} folder
   */
  add(chosen, folder) {
    if (this.isSettled()) this.uploads = [];
    for (const { file, path } of chosen) {
      const fresh = { mayReplace: false, sentShare: 0, ...firstState(file, path) };
      this.uploads.push({ file, path: `${folder}/${path}`, ...fresh });
    }
    this.#sendAll();
  }

  /** @param {State[]} states */
  inState(...states) {
    return this.uploads.filter(({ state }) => states.includes(state));
  }

  /** Say whether nothing is under way, and nothing waits for the user's word. */
  isSettled() {
    return this.inState("waiting", "sending", "reading", "exists").length === 0;
  }

  /** @param {Upload[]} uploads */
  replace(uploads) {
    for (const upload of uploads) upload.mayReplace = true;
    this.retry(uploads);
  }

  /** @param {Upload[]} uploads */
  retry(uploads) {
    this.#set(uploads, { state: "waiting", detail: "", sentShare: 0, isWorthRetrying: false });
    this.#sendAll();
  }

  /** @param {Upload[]} uploads */
  skip(uploads) {
    this.#set(uploads, { state: "skipped", detail: "" });
  }

  clear() {
    this.uploads = [];
    this.dispatchEvent(new Event("change"));
  }

  /**
   * @param {Upload[]} uploads
   * @param {Partial<Upload>} changes
   */
  #set(uploads, changes) {
    for (const upload of uploads) Object.assign(upload, changes);
    this.dispatchEvent(new Event("change"));
  }

  async #sendAll() {
    this.dispatchEvent(new Event("change"));
    if (this.#isSending) return;
    this.#isSending = true;
    while (this.inState("waiting").length > 0) {
      const batch = firstBatch(this.inState("waiting"));
      await this.#send(batch).catch((error) => this.#refuse(batch, error));
    }
    this.#isSending = false;
  }

  /** @param {Upload[]} batch */
  async #send(batch) {
    this.#set(batch, { state: "sending" });
    const onProgress = (/** @type {number} */ sentShare) => this.#set(batch, { sentShare });
    /** @type {{results: Outcome[], task_id?: string}} */
    const reply = await postWithProgress("/documents/batch-upload", bodyFor(batch), onProgress);
    batch.forEach((upload, position) => {
      Object.assign(upload, afterSaving(upload, reply.results[position]));
    });
    this.dispatchEvent(new Event("change"));
    this.dispatchEvent(new Event("saved"));
    const saved = batch.filter(({ state }) => state === "reading");
    const taskId = reply.task_id;
    if (!taskId) return;
    this.#following = this.#following
      .then(() => this.#follow(taskId, saved))
      .catch((error) => this.#refuse(saved, error));
  }

  /**
   * @param {Upload[]} batch
   * @param {unknown} error
   */
  async #refuse(batch, error) {
    if (hasCode(error, "OVERLOADED")) {
      this.#set(batch, { state: "waiting", sentShare: 0 });
      await sleep(QUEUE_FULL_WAIT_MS);
    } else {
      const state = hasReason(error, "file_name_ignored") ? "skipped" : "failed";
      const isWorthRetrying = hasCode(error, "UNREACHABLE", "UNAVAILABLE", "UNAUTHORIZED");
      this.#set(batch, { state, detail: messageOf(error), isWorthRetrying });
    }
  }

  /**
   * @param {string} taskId
   * @param {Upload[]} saved
   */
  async #follow(taskId, saved) {
    const task = await followTask(taskId);
    /** @type {Shelf} */
    const { documents } = await get("/library", { paths: saved.map(({ path }) => path) });
    for (const upload of saved) {
      const document = documents.find(({ path }) => path === upload.path);
      const wasCutShort = task.status === "failed" && (!document || isUnderWay(document));
      const trouble = (document && troubleWith(document)) ?? (wasCutShort ? task.error : null);
      upload.state = trouble ? "failed" : "ready";
      upload.detail = trouble ?? document?.notes.join(" ") ?? "";
    }
    this.dispatchEvent(new Event("change"));
    this.dispatchEvent(new Event("saved"));
  }
}

/**
 * Settle at once what there is no point in sending.
 * @param {File} file
 * @param {string} path
 * @returns {Pick<Upload, "state" | "detail">}
 */
function firstState(file, path) {
  const isHidden = path.split("/").some((step) => step.startsWith("."));
  if (isHidden) return { state: "skipped", detail: "" };
  const limit = session.service.max_file_mb;
  if (file.size > limit * MEGABYTE) return { state: "failed", detail: words.tooLarge({ limit }) };
  return { state: "waiting", detail: "" };
}

/**
 * Take the first upload, and as many as fit of those that can share its request.
 * @param {Upload[]} waiting
 */
function firstBatch([first, ...others]) {
  if (!first) return [];
  const batch = [first];
  const mostBytes = Math.min(BATCH_BYTES, session.service.max_file_mb * MEGABYTE);
  let bytes = first.file.size;
  for (const upload of others) {
    const goesWithFirst =
      folderOf(upload.path) === folderOf(first.path) && upload.mayReplace === first.mayReplace;
    if (!goesWithFirst) continue;
    bytes += upload.file.size;
    if (batch.length === BATCH_FILES || bytes > mostBytes) break;
    batch.push(upload);
  }
  return batch;
}

/** @param {Upload[]} batch */
function bodyFor(batch) {
  const [collection = "", ...steps] = folderOf(batch[0]?.path ?? "").split("/");
  const replace = String(batch[0]?.mayReplace);
  const files = batch.map(({ file }) => file);
  return formData({ collection, folder: steps.join("/"), replace, files });
}

/**
 * @param {Upload} upload
 * @param {Outcome} [outcome]
 * @returns {Partial<Upload>}
 */
function afterSaving(upload, outcome) {
  if (outcome?.status === "success") return { state: "reading", path: outcome.path ?? upload.path };
  const state = STATE_FOR_REASON[outcome?.reason ?? ""] ?? "failed";
  return { state, detail: state === "failed" ? outcome?.message : "" };
}

export const uploader = new Uploader();

addEventListener("beforeunload", (event) => {
  if (uploader.inState("waiting", "sending").length > 0) event.preventDefault();
});
