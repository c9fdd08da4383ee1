// A document's own file: shown in the page where a browser can do that safely, and downloaded.
import { button } from "../../components/buttons.js";
import { encodePath } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { download, objectUrl } from "../../lib/files.js";
import { common } from "../../lib/words.js";
import { lastStep } from "./paths.js";

const PDF = "application/pdf";
/** @type {Record<string, string>} */
const PICTURES = { png: "image/png", jpg: "image/jpeg", jpeg: "image/jpeg", webp: "image/webp" };

/** @param {string} path */
export function hasPreview(path) {
  return typeOf(path) !== undefined;
}

/**
 * @param {string} path
 * @param {string} page
 * @param {AbortSignal} signal
 */
export async function preview(path, page, signal) {
  const type = typeOf(path) ?? "";
  const url = await objectUrl(`/documents/${encodePath(path)}`, type, signal);
  if (type !== PDF) return h("img.original", { src: url, alt: lastStep(path) });
  return h("iframe.original", { src: `${url}#page=${Number(page) || 1}`, title: lastStep(path) });
}

/** @param {string} path */
export function downloadDocument(path) {
  return download(`/documents/${encodePath(path)}`, lastStep(path));
}

/** @param {string} path */
export function downloadButton(path) {
  return button(common.download, () => downloadDocument(path), { icon: "download" });
}

/** @param {string} path */
function typeOf(path) {
  const extension = path.split(".").at(-1)?.toLowerCase() ?? "";
  // Most phones cannot show a PDF inside a page.
  if (extension === "pdf") return navigator.pdfViewerEnabled ? PDF : undefined;
  return PICTURES[extension];
}
