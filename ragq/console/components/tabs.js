import { h } from "../lib/dom.js";

/**
 * Make a row of tabs. Each is a link, so Back and reload keep the choice.
 * @param {string} label What the tabs choose between, for screen readers.
 * @param {{label: string, href: string, isCurrent: boolean, count?: number}[]} entries
 */
export function tabs(label, entries) {
  const links = entries.map(({ label, href, isCurrent, count }) =>
    h(
      "a",
      { href, "aria-current": isCurrent ? "page" : null },
      label,
      count !== undefined && h("span.badge.plain", count),
    ),
  );
  return h("nav.tabs", { "aria-label": label }, links);
}
