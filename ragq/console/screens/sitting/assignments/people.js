// Each person's result.
import { filterSelect, searchBox } from "../../../components/filters.js";
import { live } from "../../../components/live.js";
import { when } from "../../../components/page.js";
import { pager, paging } from "../../../components/pager.js";
import { noMatch } from "../../../components/states.js";
import { table } from "../../../components/table.js";
import { get } from "../../../lib/api.js";
import { h } from "../../../lib/dom.js";
import { href } from "../../../lib/router.js";
import { common } from "../../../lib/words.js";
import { departmentFilter } from "../department-filter.js";
import { dotted, outOf, percentage, standingBadge } from "../standing.js";
import { statusWords, terms } from "../words.js";
import { assignmentHeader, loadAssignment } from "./header.js";
import { words } from "./words.js";

/** @import { Screen } from "../../../lib/router.js" */
/** @import { Standing } from "../shapes.js" */
/** @import { Results } from "./results.js" */

/**
 * @typedef {object} PersonDetails
 * @property {string} username
 * @property {string} name
 * @property {string} department
 * @property {number | null} percent
 * @property {string | null} handed_in_at
 * @property {boolean} on_paper
 * @property {string | null} attempt_id The attempt that counts.
 * @property {string[]} attempt_ids
 */
/** @typedef {Standing & PersonDetails} PersonResult */
/** @typedef {Results & {people: PersonResult[], total: number}} PeopleResults */

/** @type {Screen} */
export default async function people(visit) {
  const path = `/assignments/${visit.part("id")}`;
  /** @type {string[]} */
  let departments = [];

  /** @returns {Promise<PeopleResults>} */
  function load() {
    const status = visit.query("status");
    const standing =
      status === "passed" || status === "failed" ? { passed: status === "passed" } : { status };
    return get(`${path}/results`, {
      ...paging(visit),
      q: visit.query("q"),
      department: visit.query("department"),
      ...standing,
    });
  }

  /** @param {PersonResult} person */
  function nameOf({ name, username, attempt_id, on_paper }) {
    const link = attempt_id && h("a", { href: href(`${path}/people/${attempt_id}`) }, name);
    return [link || name, h("small", dotted(username, on_paper && words.onPaper))];
  }

  /** @param {PersonResult} person */
  function attemptLinks({ attempt_ids }) {
    if (attempt_ids.length < 2) return attempt_ids.length || "";
    const link = (/** @type {string} */ id, /** @type {number} */ index) =>
      h(
        "a.attempt-link",
        { href: href(`${path}/people/${id}`), "aria-label": terms.attempt({ number: index + 1 }) },
        index + 1,
      );
    return attempt_ids.map(link);
  }

  /** @param {PeopleResults} found */
  function draw(found) {
    departments = found.departments.map(({ department }) => department).filter(Boolean);
    if (found.total === 0) return noMatch();
    const listed = table(found.people, [
      { label: terms.name, kind: "main", cell: nameOf },
      { label: terms.department, cell: (person) => person.department },
      { label: common.status, cell: standingBadge },
      {
        label: terms.score,
        kind: "number",
        cell: (person) =>
          person.percent !== null && [
            percentage(person.percent),
            h("small", ` (${outOf(person)})`),
          ],
      },
      { label: words.attempts, cell: attemptLinks },
      { label: words.handedIn, cell: (person) => person.handed_in_at && when(person.handed_in_at) },
    ]);
    return [listed, pager(visit, found.total)];
  }

  const [assignment, list] = await Promise.all([loadAssignment(visit), live(visit, load, draw)]);
  const statuses = Object.entries(statusWords).filter(([status]) => status !== "marked");
  return [
    assignmentHeader(visit, assignment, "/people"),
    h(
      ".row",
      searchBox(visit, terms.searchPeople),
      departmentFilter(visit, departments),
      filterSelect(visit, common.status, "status", [["", words.allStatuses], ...statuses]),
    ),
    list,
  ];
}
