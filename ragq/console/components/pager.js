// Paging, with the page's number in the address.
import { h } from "../lib/dom.js";
import { button } from "./buttons.js";
import { words } from "./words.js";

/** @import { Visit } from "../lib/router.js" */

const PAGE_SIZE = 25;

/**
 * Give the `limit` and `offset` to ask the API for.
 * @param {Visit} visit
 * @param {number} [size]
 */
export function paging(visit, size = PAGE_SIZE) {
  return { limit: size, offset: (pageOf(visit) - 1) * size };
}

/**
 * Make the buttons that turn pages. A list of one page has none.
 * @param {Visit} visit
 * @param {number} total
 * @param {number} [size]
 * @param {() => boolean} [hasLostItems] Whether items have left the list since this page was drawn.
 *   Later ones have then moved up into it, so Next loads it again and skips none of them.
 */
export function pager(visit, total, size = PAGE_SIZE, hasLostItems = () => false) {
  const page = pageOf(visit);
  const lastPage = Math.max(1, Math.ceil(total / size));
  if (page > lastPage) {
    // The last page has been emptied, or the link is old.
    setTimeout(() => visit.setQuery({ page: lastPage }, { replace: true }));
  }
  if (lastPage === 1 || page > lastPage) return null;

  const turnTo = (/** @type {number} */ number) => () => {
    node.parentElement?.scrollIntoView({ block: "start" });
    visit.setQuery({ page: number > 1 ? number : null });
  };
  const onward = () => turnTo(hasLostItems() ? page : page + 1)();
  const range = { first: (page - 1) * size + 1, last: Math.min(page * size, total), total };
  const node = h(
    "nav.pager",
    { "aria-label": words.pages },
    h("span.quiet.grow", words.range(range)),
    button(words.previous, turnTo(page - 1), { small: true, disabled: page === 1 }),
    button(words.next, onward, { small: true, disabled: page === lastPage }),
  );
  return node;
}

/** @param {Visit} visit */
function pageOf(visit) {
  return Math.max(1, Number.parseInt(visit.query("page"), 10) || 1);
}
