// The client of ragq's public HTTP API. Calls give the envelope's `data`, or throw an ApiError.
import { token } from "./credentials.js";
import { ApiError, isAbort } from "./errors.js";
import { language } from "./language.js";
import { common } from "./words.js";

/** @import { Fault } from "./errors.js" */
/** @typedef {Record<string, string | number | boolean | string[] | null | undefined>} Query */
/** @typedef {{signal?: AbortSignal, keepalive?: boolean}} Options */

/** Tells the shell of each request's fate: "reached", "unreachable" or "unauthorised". */
export const connection = new EventTarget();

/**
 * @param {string} path
 * @param {Query} [query]
 * @param {Options} [options]
 */
export const get = (path, query, options) => call("GET", withQuery(path, query), null, options);

/** @typedef {(path: string, body?: object, options?: Options) => Promise<any>} Change */
/** @type {Change} */
export const post = (path, body, options) => call("POST", path, body, options);
/** @type {Change} */
export const put = (path, body, options) => call("PUT", path, body, options);
/** @type {Change} */
export const remove = (path, body, options) => call("DELETE", path, body, options);

/**
 * @param {string} method
 * @param {string} path
 * @param {object | null} [body]
 * @param {Options} [options]
 * @returns {Promise<any>}
 */
async function call(method, path, body, options) {
  const response = await request(method, path, body, options);
  return (await response.json().catch(lostConnection)).data;
}

/**
 * Make a request and give the whole response, for replies that are not in the envelope.
 * @param {string} method
 * @param {string} path
 * @param {object | null} [body] Sent as JSON, unless it is a FormData or a Blob.
 * @param {Options} [options]
 */
export async function request(method, path, body, options) {
  const isRaw = !body || body instanceof FormData || body instanceof Blob;
  const response = await fetch(path, {
    method,
    headers: headers(),
    body: isRaw ? body : JSON.stringify(body),
    ...options,
  }).catch(lostConnection);
  if (!response.ok) throw refusal(await response.json().catch(lostConnection));
  connection.dispatchEvent(new Event("reached"));
  return response;
}

/**
 * Post a form, and tell how much of it has been sent. `fetch` cannot do that.
 * @param {string} path
 * @param {FormData} body
 * @param {(share: number) => void} onProgress
 * @returns {Promise<any>}
 */
export async function postWithProgress(path, body, onProgress) {
  const sending = new XMLHttpRequest();
  sending.open("POST", path);
  sending.responseType = "json";
  for (const [name, value] of Object.entries(headers())) sending.setRequestHeader(name, value);
  sending.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
  await new Promise((resolve) => {
    sending.onloadend = resolve;
    sending.send(body);
  });
  const envelope = sending.response ?? lostConnection(null);
  if (!envelope.success) throw refusal(envelope);
  return envelope.data;
}

/**
 * Give the server-sent events of a reply, each as its name and its data.
 * @param {string} method
 * @param {string} path
 * @param {object | null} [body]
 * @param {Options} [options]
 * @returns {AsyncGenerator<[string, any]>}
 */
export async function* events(method, path, body, options) {
  const response = await request(method, path, body, options);
  if (!response.body) return;
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  while (true) {
    const { done, value } = await reader.read().catch(lostConnection);
    if (done) return;
    const blocks = (unfinished + value).split("\n\n");
    unfinished = blocks.pop() ?? "";
    for (const block of blocks) {
      const data = block.match(/^data: (\{.*)$/m)?.[1];
      if (data) yield [block.match(/^event: (.*)$/m)?.[1] ?? "", JSON.parse(data)];
    }
  }
}

/**
 * Make the body of an upload.
 * @param {Record<string, string | Blob | (string | Blob)[]>} fields
 */
export function formData(fields) {
  const data = new FormData();
  for (const [name, values] of Object.entries(fields)) {
    for (const value of [values].flat()) data.append(name, value);
  }
  return data;
}

/**
 * Add a query string to a path. Empty values are left out, and a list repeats its name.
 * @param {string} path
 * @param {Query} [query]
 */
export function withQuery(path, query = {}) {
  const fields = new URLSearchParams();
  for (const [name, values] of Object.entries(query)) {
    for (const value of [values ?? ""].flat()) {
      if (value !== "") fields.append(name, String(value));
    }
  }
  return fields.size ? `${path}?${fields}` : path;
}

/**
 * Escape a document's path for use in an address, keeping its slashes.
 * @param {string} path
 */
export function encodePath(path) {
  return path.split("/").map(encodeURIComponent).join("/");
}

/** @returns {Record<string, string>} */
function headers() {
  const key = token();
  return { "Accept-Language": language, ...(key && { Authorization: key }) };
}

/**
 * Turn the envelope of a failure into an error.
 * @param {{error: string, message: string, reason?: string, faults?: Fault[]}} envelope
 */
function refusal({ error, message, reason, faults }) {
  connection.dispatchEvent(new Event(error === "UNAUTHORIZED" ? "unauthorised" : "reached"));
  return new ApiError(error, message, reason, faults);
}

/**
 * @param {unknown} cause
 * @returns {never}
 */
export function lostConnection(cause) {
  if (isAbort(cause)) throw cause;
  connection.dispatchEvent(new Event("unreachable"));
  throw new ApiError("UNREACHABLE", common.unreachable);
}
