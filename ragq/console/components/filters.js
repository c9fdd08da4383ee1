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
  /** @param {string} text */
  const search = (text) => {
    // One search is one step for Back, however many keys it took.
    visit.setQuery({ [name]: text, page: null }, { replace: visit.query(name) !== "" });
  };
  return searchField(label, search, visit.query(name));
}

/**
 * Make a box that searches as the user types, for a place that has no address, such as a dialog.
 * @param {string} label
 * @param {(text: string) => unknown} search
 * @param {string} [value]
 */
export function searchField(label, search, value = "") {
  const names = { placeholder: label, "aria-label": label };
  const input = h("input", { type: "search", value, maxLength: 200, ...names });
  let timer = 0;
  input.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(() => search(input.value.trim()), TYPING_PAUSE_MS);
  });
  // In a form, Enter would send the form.
  input.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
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
