import { h } from "../lib/dom.js";

/**
 * Make a small coloured label, as for a status.
 * @param {string} label
 * @param {import("./states.js").Tone} [tone]
 */
export function badge(label, tone = "plain") {
  return h(`span.badge.${tone}`, label);
}
