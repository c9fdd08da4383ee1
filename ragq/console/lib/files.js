// Handing things to the user: downloads and the clipboard.
import { request } from "./api.js";
import { h } from "./dom.js";

const DOWNLOAD_START_MS = 60_000;
/** Without this mark, Excel does not read a CSV file as UTF-8. */
const BYTE_ORDER_MARK = "\ufeff";

/**
 * Fetch a file with the user's login, and give an address for it that a frame or an image can use.
 * @param {string} path
 * @param {string} type Always ours to choose: an uploaded page opened as HTML would run as ours.
 * @param {AbortSignal} signal Frees the file.
 */
export async function objectUrl(path, type, signal) {
  const response = await request("GET", path, null, { signal });
  const url = URL.createObjectURL(new Blob([await response.blob()], { type }));
  signal.addEventListener("abort", () => URL.revokeObjectURL(url));
  return url;
}

/**
 * Download what the API has at a path.
 * @param {string} path
 * @param {string} [name] By default, the name that the server gives.
 */
export async function download(path, name) {
  const response = await request("GET", path);
  const given = response.headers.get("Content-Disposition")?.split("UTF-8''")[1];
  saveAs(await response.blob(), name ?? decodeURIComponent(given ?? "download"));
}

/**
 * @param {BlobPart} content
 * @param {string} name
 */
export function saveAs(content, name) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_START_MS);
}

/**
 * @param {string[]} lines
 * @param {string} name
 */
export function saveCsv(lines, name) {
  saveAs(`${BYTE_ORDER_MARK}${lines.join("\r\n")}\r\n`, name);
}

/** @param {string} text */
export async function copyText(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // Browsers offer no clipboard object over plain HTTP, which is usual on an office network.
  const focused = document.activeElement;
  const holder = h("textarea.unseen", { value: text });
  (document.querySelector("dialog[open]") ?? document.body).append(holder);
  holder.select();
  document.execCommand("copy");
  holder.remove();
  if (focused instanceof HTMLElement) focused.focus();
}
