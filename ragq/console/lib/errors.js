import { common } from "./words.js";

/** @typedef {{field: string, reason: string, message: string}} Fault */

/** A failure whose message is meant for the user. */
export class Problem extends Error {}

/** A request that failed. Act on its `code`: the message is in the user's language. */
export class ApiError extends Problem {
  /**
   * @param {string} code The server's, such as NOT_FOUND, or UNREACHABLE if it did not answer.
   * @param {string} message
   * @param {string} [reason] A finer code, for the exact cause.
   * @param {Fault[]} [faults] What is wrong with each field of invalid input.
   */
  constructor(code, message, reason = "", faults = []) {
    super(message);
    this.code = code;
    this.reason = reason;
    this.faults = faults;
  }
}

/**
 * @param {unknown} error
 * @param {string[]} codes
 */
export function hasCode(error, ...codes) {
  return error instanceof ApiError && codes.includes(error.code);
}

/**
 * @param {unknown} error
 * @param {string[]} reasons
 */
export function hasReason(error, ...reasons) {
  return error instanceof ApiError && reasons.includes(error.reason);
}

/**
 * Say whether work was called off, as when the user leaves its page.
 * @param {unknown} error
 */
export function isAbort(error) {
  return error instanceof DOMException && error.name === "AbortError";
}

/**
 * Give what to tell the user about an error. A bug in the console is also logged.
 * @param {unknown} error
 */
export function messageOf(error) {
  if (error instanceof Problem) return error.message;
  console.error(error);
  return common.unexpected;
}
