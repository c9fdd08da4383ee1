// What the tabs of one assignment share.
import { button } from "../../../components/buttons.js";
import { pageHeader } from "../../../components/page.js";
import { tabs } from "../../../components/tabs.js";
import { get } from "../../../lib/api.js";
import { href } from "../../../lib/router.js";
import { menuWords } from "../menu-words.js";
import { exportButton } from "../sheets.js";
import { dotted, rulesOf, stateBadge, windowOf } from "../standing.js";
import { terms } from "../words.js";
import { addClassSheet } from "./class-sheet.js";
import { words } from "./words.js";

/** @import { Visit } from "../../../lib/router.js" */
/** @import { Assignment } from "../shapes.js" */

/** @param {Assignment} assignment */
export const pathOf = ({ assignment_id }) => `/assignments/${assignment_id}`;

/**
 * @param {Visit} visit
 * @returns {Promise<Assignment>}
 */
export const loadAssignment = (visit) => get(`/assignments/${visit.part("id")}`);

/**
 * @param {Visit} visit
 * @param {Assignment} assignment
 * @param {"" | "/people" | "/questions" | "/review" | "/settings"} current
 */
export function assignmentHeader(visit, assignment, current) {
  const path = pathOf(assignment);
  const tab = (/** @type {string} */ label, /** @type {string} */ ending) => ({
    label,
    href: href(path + ending),
    isCurrent: ending === current,
  });
  const actions = [
    button(words.classSheet, () => addClassSheet(visit, assignment), { icon: "upload" }),
    exportButton(`${path}/export`, ["results", "paper", "key"]),
  ];
  const hint = [stateBadge(assignment), " ", dotted(rulesOf(assignment), windowOf(assignment))];
  return [
    pageHeader(assignment.title, {
      back: { label: menuWords.assignments, href: href("/assignments") },
      hint,
      actions,
    }),
    tabs(terms.sections, [
      tab(words.results, ""),
      tab(words.people, "/people"),
      { ...tab(words.review, "/review"), count: assignment.progress?.to_review || undefined },
      tab(terms.questions, "/questions"),
      tab(words.settings, "/settings"),
    ]),
  ];
}
