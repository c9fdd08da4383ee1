import { filterSelect } from "../../components/filters.js";
import { terms } from "./words.js";

/** @import { Choice } from "../../components/fields.js" */
/** @import { Visit } from "../../lib/router.js" */

/**
 * @param {Visit} visit
 * @param {string[]} names
 */
export function departmentFilter(visit, names) {
  /** @type {Choice[]} */
  const choices = names.map((name) => [name, name]);
  return filterSelect(visit, terms.department, "department", [
    ["", terms.allDepartments],
    ...choices,
  ]);
}
