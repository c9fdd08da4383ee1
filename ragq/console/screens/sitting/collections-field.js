import { checkbox } from "../../components/fields.js";
import { collectionNames } from "../../lib/collections.js";
import { h } from "../../lib/dom.js";

/**
 * Make a box to tick for each collection that the user has. The form gives them as `collections`.
 * @param {string[]} ticked
 */
export async function collectionBoxes(ticked) {
  // A right can name a collection that has no folder yet, and saving must not drop it.
  const names = new Set([...(await collectionNames()), ...ticked]);
  const box = (/** @type {string} */ name) =>
    checkbox(name, { name: "collections", value: name, checked: ticked.includes(name) });
  return h(".tick-list", [...names].map(box));
}
