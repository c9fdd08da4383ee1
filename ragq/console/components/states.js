// What a screen shows in place of content, or beside it: empty, loading, failing, and notices.
import { h } from "../lib/dom.js";
import { hasCode, messageOf } from "../lib/errors.js";
import { common } from "../lib/words.js";
import { button } from "./buttons.js";
import { icon } from "./icon.js";
import { words } from "./words.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { IconName } from "./icon.js" */
/** @typedef {"good" | "warn" | "bad" | "info" | "plain"} Tone */

/** @type {Record<Tone, IconName>} */
const ICONS = { good: "done", warn: "alert", bad: "alert", info: "info", plain: "info" };

/**
 * Say that there is nothing here, and what to do about it.
 * @param {IconName} picture
 * @param {string} title
 * @param {Child} [hint]
 * @param {Child[]} actions
 */
export function empty(picture, title, hint, ...actions) {
  return h(
    ".state",
    icon(picture),
    h("p.state-title", title),
    hint && h("p.quiet.text", hint),
    h(".row", actions),
  );
}

/** Say that a search or a filter found nothing. */
export function noMatch() {
  return empty("search", common.noMatch, common.noMatchHint);
}

export function loading() {
  return h(".state.loading", { role: "status" }, h(".spinner"), h("p.quiet", words.loading));
}

/**
 * @param {unknown} error
 * @param {() => unknown} retry
 */
export function failing(error, retry) {
  if (hasCode(error, "NOT_FOUND", "FILE_NOT_FOUND", "COLLECTION_NOT_FOUND")) {
    return empty("search", words.notFound, words.notFoundHint);
  }
  const again = button(common.tryAgain, retry, { icon: "refresh" });
  const node = empty("alert", words.couldNotLoad, messageOf(error), again);
  node.classList.add("failing");
  node.role = "alert";
  return node;
}

/**
 * Make a tinted box with a message.
 * @param {Tone} tone
 * @param {Child[]} children
 */
export function notice(tone, ...children) {
  const role = tone === "bad" ? "alert" : null;
  return h(`.notice.${tone}`, { role }, icon(ICONS[tone]), h(".text", children));
}
