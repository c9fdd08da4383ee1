import { h } from "../../lib/dom.js";

/**
 * List values beside their labels. An empty value is left out.
 * @param {[label: string, value: import("../../lib/dom.js").Child][]} entries
 */
export function facts(entries) {
  const pairs = entries.map(([label, value]) => value && [h("dt", label), h("dd.text", value)]);
  return h("dl.desk-facts", pairs);
}
