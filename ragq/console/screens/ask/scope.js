// Where a question is to look. A place is the path of a collection, a folder or a document.

import { formDialog } from "../../components/dialog.js";
import { checkbox, fieldset } from "../../components/fields.js";
import { searchField } from "../../components/filters.js";
import { get } from "../../lib/api.js";
import { collectionNames } from "../../lib/collections.js";
import { fill, h } from "../../lib/dom.js";
import { common } from "../../lib/words.js";
import { lastStep } from "../library/paths.js";
import { words } from "./words.js";

/** @import { Shelf } from "../library/shelf.js" */
/** @import { Scope } from "./conversation.js" */

const MOST_MATCHES_SHOWN = 8;
const NOTHING = { documents: [], total: 0 };

/**
 * @param {string[]} places
 * @returns {Scope}
 */
export function scopeOf(places) {
  if (places.length === 0) return {};
  // Whole collections are the quicker filter, but the server takes both fields to mean "in both".
  return places.some((place) => place.includes("/")) ? { paths: places } : { collections: places };
}

/** @param {Scope} scope */
export function placesOf(scope) {
  return scope.paths ?? scope.collections ?? [];
}

/** @param {string[]} places */
export function placesLabel(places) {
  if (places.length > 1) return words.scopeCount({ count: places.length });
  return places[0] ? lastStep(places[0]) : common.allCollections;
}

/**
 * Let the user choose collections and documents.
 * @param {string[]} places
 * @param {(chosen: string[]) => void} onChosen
 */
export async function choosePlaces(places, onChosen) {
  const names = await collectionNames();
  const chosen = new Set(places);
  const documents = h(".scope-choices");

  /** @param {string} place */
  const choice = (place) =>
    checkbox(place, {
      checked: chosen.has(place),
      onchange: () => chosen.delete(place) || chosen.add(place),
    });

  let latestSearch = "";
  /** @param {string} q */
  async function search(q) {
    latestSearch = q;
    /** @type {Pick<Shelf, "documents" | "total">} */
    const found = q ? await get("/library", { q, limit: MOST_MATCHES_SHOWN }) : NOTHING;
    if (q !== latestSearch) return;
    const chosenBefore = [...chosen].filter((place) => !names.includes(place));
    const shown = new Set([...chosenBefore, ...found.documents.map(({ path }) => path)]);
    const unshown = found.total - found.documents.length;
    fill(
      documents,
      [...shown].map(choice),
      unshown > 0 && h("small", words.moreMatch({ count: unshown })),
      q && found.total === 0 && h("small", common.noMatch),
    );
  }

  await search("");
  formDialog(
    { title: words.scopeTitle, action: words.apply, onSubmit: () => onChosen([...chosen]) },
    h("p.quiet", words.scopeHint),
    fieldset(words.collections, h(".scope-choices", names.map(choice))),
    fieldset(
      words.documents,
      h(".stack.tight", searchField(words.findDocument, search), documents),
    ),
  );
}
