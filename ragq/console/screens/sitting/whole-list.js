// Searching and paging a list that the server sends whole.
import { pager, paging } from "../../components/pager.js";
import { noMatch } from "../../components/states.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Visit } from "../../lib/router.js" */

/**
 * Show the page of a list that the address asks for, with its pager.
 * @template Entry
 * @param {Visit} visit
 * @param {Entry[]} entries
 * @param {(entry: Entry) => string} textOf What the search looks in.
 * @param {(page: Entry[]) => Child} draw
 */
export function searchedPage(visit, entries, textOf, draw) {
  const wanted = folded(visit.query("q")).split(/\s+/);
  const matching = entries.filter((entry) => {
    const text = folded(textOf(entry));
    return wanted.every((word) => text.includes(word));
  });
  if (matching.length === 0) return noMatch();
  const { limit, offset } = paging(visit);
  return [draw(matching.slice(offset, offset + limit)), pager(visit, matching.length)];
}

/** @param {string} text */
function folded(text) {
  return text.normalize("NFKC").toLowerCase();
}
