// Controls that keep their value in the address. A change goes back to the first page.
import { h } from "../lib/dom.js";
import { select } from "./fields.js";
import { icon } from "./icon.js";

/** @import { Visit } from "../lib/router.js" */
/** @import { Choice } from "./fields.js" */

const TYPING_PAUSE_MS = 200;

/**
 * @param {Visit} visit
 * @param {string} label
 * @param {string} [name] The field of the address's query.
 */
export function searchBox(visit, label, name = "q") {
  let timer = 0;
  const search = () => {
    // One search is one step for Back, however many keys it took.
    const replace = visit.query(name) !== "";
    visit.setQuery({ [name]: input.value.trim(), page: null }, { replace });
  };
  const oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(search, TYPING_PAUSE_MS);
  };
  const input = h("input", {
    type: "search",
    value: visit.query(name),
    placeholder: label,
    "aria-label": label,
    maxLength: 200,
    oninput,
  });
  return h(".search", icon("search"), input);
}

/**
 * @param {Visit} visit
 * @param {string} label
 * @param {string} name The field of the address's query.
 * @param {Choice[]} choices The one whose value is "" is the default.
 */
export function filterSelect(visit, label, name, choices) {
  const node = select(choices, {
    value: visit.query(name),
    "aria-label": label,
    onchange: () => visit.setQuery({ [name]: node.value, page: null }),
  });
  return node;
}
