import { checkbox } from "../../components/fields.js";
import { searchBox } from "../../components/filters.js";
import { live } from "../../components/live.js";
import { when } from "../../components/page.js";
import { pager, paging } from "../../components/pager.js";
import { get } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { href } from "../../lib/router.js";
import { can, session } from "../../lib/session.js";
import { common } from "../../lib/words.js";
import { words } from "./words.js";

/** @import { Query } from "../../lib/api.js" */
/** @import { Visit } from "../../lib/router.js" */
/** @typedef {{conversationId: string, title: string, updatedAt: string}} Summary */

const PAGE_SIZE = 20;

/**
 * Make the list of earlier conversations, with its search box.
 * @param {Visit} visit
 * @param {import("./conversation.js").Conversation} current
 */
export async function historyList(visit, current) {
  /** @returns {Promise<{conversations: Summary[], total: number}>} */
  const load = () =>
    get("/conversations", {
      ...paging(visit, PAGE_SIZE),
      q: visit.query("q"),
      mine: !visit.query("everyone"),
    });
  const list = await live(visit, load, ({ conversations, total }) => {
    if (total === 0) return h("p.quiet", visit.query("q") ? common.noMatch : words.noHistory);
    const kept = Object.fromEntries(
      ["q", "page", "everyone"].map((key) => [key, visit.query(key)]),
    );
    return [conversationLinks(conversations, current.id, kept), pager(visit, total, PAGE_SIZE)];
  });
  current.addEventListener("stored", list.reload, { signal: visit.signal });
  const seesEveryones = can("admin") && session.me?.collections === null;
  return h(
    ".history.stack.tight",
    searchBox(visit, words.searchHistory),
    seesEveryones && everyonesSwitch(visit),
    list,
  );
}

/**
 * @param {Summary[]} conversations
 * @param {string} [currentId]
 * @param {Query} [query] What each link keeps of the present address.
 */
export function conversationLinks(conversations, currentId, query) {
  const links = conversations.map(({ conversationId, title, updatedAt }) => {
    const address = href(`/ask/${encodeURIComponent(conversationId)}`, query);
    const marks = { "aria-current": conversationId === currentId ? "page" : null };
    return h("a", { href: address, ...marks }, h("span", title), h("small", when(updatedAt)));
  });
  return h(".conversation-links", links);
}

/** @param {Visit} visit */
function everyonesSwitch(visit) {
  const onchange = () =>
    visit.setQuery({ everyone: visit.query("everyone") ? null : 1, page: null });
  return checkbox(words.everyones, { checked: Boolean(visit.query("everyone")), onchange });
}
