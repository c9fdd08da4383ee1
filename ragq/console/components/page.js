// The large parts of a screen.
import { h } from "../lib/dom.js";
import { dateTime, relative } from "../lib/format.js";
import { icon } from "./icon.js";

/** @import { Child } from "../lib/dom.js" */

/**
 * Make the top of a screen. Its title also names the browser's tab.
 * @param {string} title
 * @param {{hint?: Child, back?: {label: string, href: string}, actions?: Child}} [options]
 */
export function pageHeader(title, { hint, back, actions } = {}) {
  return h(
    ".page-header",
    back && h("a.back", { href: back.href }, icon("back"), back.label),
    h(".page-title", h("h1", title), hint && h(".quiet", hint)),
    actions && h(".row", actions),
  );
}

/**
 * Make a card with a heading, and buttons beside that.
 * @param {string | {title: string, actions: Child}} heading
 * @param {Child[]} children
 */
export function card(heading, ...children) {
  const { title, actions } = typeof heading === "string" ? { title: heading } : heading;
  return h("section.card.stack", h(".row", h("h2.grow", title), actions), children);
}

/**
 * Show a few figures side by side.
 * @param {[label: string, value: Child][]} entries
 */
export function figures(entries) {
  return h(
    "dl.figures",
    entries.map(([label, value]) => h("div", h("dt", label), h("dd", value))),
  );
}

/**
 * Show a time as "5 minutes ago", with the exact time as its tooltip.
 * @param {string} moment
 */
export function when(moment) {
  return h("time", { dateTime: moment, title: dateTime(moment) }, relative(moment));
}
