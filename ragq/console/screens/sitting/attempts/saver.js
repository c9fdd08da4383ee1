// Getting a sitter's answers to the server, through lost connections and reloads.
import { post, put } from "../../../lib/api.js";
import { draft } from "../../../lib/drafts.js";
import { hasCode } from "../../../lib/errors.js";

/** @import { Answer, Feedback } from "../shapes.js" */

/** @typedef {Record<string, Answer>} Answers By question id. */
/** @typedef {{seconds_left: number | null, feedback?: Record<string, Feedback>}} Saved */
/**
 * @typedef {object} SaverListener
 * @property {() => void} onChange The answers that are waiting, or `hasFailed`, have changed.
 * @property {(saved: Saved) => void} onSaved
 * @property {() => void} onRefused The attempt has ended, or has changed on another device.
 */

/** A connection that is lost often hangs, and does not fail. */
export const PATIENCE_MS = 10_000;

/**
 * Give the place on this device for the answers that the server has not yet acknowledged.
 * @param {string} attemptId
 */
export function unsentAnswers(attemptId) {
  const kept = draft(`answers ${attemptId}`);
  return { ...kept, /** @returns {Answers} */ read: () => kept.read() ?? {} };
}

/** An answer is first kept on the device, then released for sending, and dropped once it is saved. */
export class AnswerSaver {
  hasFailed = false;
  /** @type {Set<string>} The questions whose answers are released and not yet saved. */
  waiting = new Set();
  /** @type {Promise<void> | null} */
  #sending = null;
  #path;
  #unsent;
  #listener;

  /**
   * @param {string} attemptId
   * @param {SaverListener} listener
   */
  constructor(attemptId, listener) {
    this.#path = `/attempts/${attemptId}`;
    this.#unsent = unsentAnswers(attemptId);
    this.#listener = listener;
  }

  /**
   * @param {string} questionId
   * @param {Answer} answer
   */
  keep(questionId, answer) {
    this.#unsent.write({ ...this.#unsent.read(), [questionId]: answer });
  }

  /** @param {string[]} [questionIds] By default, all that are kept. */
  release(questionIds = Object.keys(this.#unsent.read())) {
    for (const id of questionIds) this.waiting.add(id);
    this.#listener.onChange();
  }

  /**
   * Send what is waiting. With nothing waiting, it still learns the time that is left.
   * Only one request is ever under way, so an older answer cannot overtake a newer one.
   */
  async send() {
    while (this.#sending) await this.#sending;
    this.#sending = this.#sendOnce().finally(() => {
      this.#sending = null;
    });
    await this.#sending;
  }

  /** Hand in, with every answer that is still on this device. */
  async handIn() {
    while (this.#sending) await this.#sending;
    await post(
      `${this.#path}/hand-in`,
      { answers: this.#unsent.read() },
      { signal: AbortSignal.timeout(3 * PATIENCE_MS) },
    );
    this.waiting.clear();
  }

  /** How many answers are kept on this device alone, released or not. */
  get unsentCount() {
    return Object.keys(this.#unsent.read()).length;
  }

  get isSending() {
    return this.#sending !== null;
  }

  async #sendOnce() {
    const entries = Object.entries(this.#unsent.read()).filter(([id]) => this.waiting.has(id));
    const answers = Object.fromEntries(entries);
    try {
      const saved = await put(
        `${this.#path}/answers`,
        { answers },
        { signal: AbortSignal.timeout(PATIENCE_MS) },
      );
      this.#dropSaved(answers);
      this.hasFailed = false;
      this.#listener.onSaved(saved);
    } catch (error) {
      this.hasFailed = true;
      if (hasCode(error, "CONFLICT", "NOT_FOUND")) {
        this.waiting.clear();
        this.#listener.onRefused();
      }
    }
    this.#listener.onChange();
  }

  /**
   * An answer that changed while it was on its way is still to be sent.
   * @param {Answers} saved
   */
  #dropSaved(saved) {
    const unsent = differing(this.#unsent.read(), saved);
    this.#unsent.write(unsent);
    this.waiting = new Set([...this.waiting].filter((id) => id in unsent));
  }
}

/**
 * Give those of some answers that are not among the saved ones.
 * @param {Answers} answers
 * @param {Answers} saved
 * @returns {Answers}
 */
export function differing(answers, saved) {
  const entries = Object.entries(answers);
  return Object.fromEntries(
    entries.filter(([id, answer]) => JSON.stringify(answer) !== JSON.stringify(saved[id])),
  );
}
