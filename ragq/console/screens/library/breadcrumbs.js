import { icon } from "../../components/icon.js";
import { h } from "../../lib/dom.js";
import { folderAddress } from "./paths.js";
import { words } from "./words.js";

/**
 * Make links to each folder above a folder or a document.
 * @param {string} path
 */
export function breadcrumbs(path) {
  const steps = path.split("/");
  const links = steps.map((_, depth) => [
    h(
      "a",
      { href: folderAddress(steps.slice(0, depth).join("/")) },
      steps[depth - 1] ?? words.library,
    ),
    icon("forward"),
  ]);
  return h("nav.breadcrumbs", { "aria-label": words.folders }, links);
}
