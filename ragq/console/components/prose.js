import { h } from "../lib/dom.js";

/**
 * Show HTML that the server made from an answer or a passage. This is the only way that markup
 * enters the page, and it is only for the `html` fields of the API, which are made safe there.
 * @param {string} html
 */
export function prose(html) {
  const node = h(".prose", { innerHTML: html });
  // What scrolls sideways must be within reach of the keyboard.
  for (const table of node.querySelectorAll("table")) table.tabIndex = 0;
  return node;
}
