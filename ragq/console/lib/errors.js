import { common } from "./words.js";

/** A failure whose message is meant for the user. */
export class Problem extends Error {}

/** A request that failed. Act on its `code`: the message is in the user's language. */
export class ApiError extends Problem {
  /**
   * @param {string} code The server's, such as NOT_FOUND, or UNREACHABLE if it did not answer.
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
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
