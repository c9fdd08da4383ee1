import { searchBox } from "../../../components/filters.js";
import { live } from "../../../components/live.js";
import { pageHeader } from "../../../components/page.js";
import { pager, paging } from "../../../components/pager.js";
import { empty, noMatch } from "../../../components/states.js";
import { get } from "../../../lib/api.js";
import { h } from "../../../lib/dom.js";
import { menuWords } from "../menu-words.js";
import { ownExam } from "./own-exam.js";
import { words } from "./words.js";

/** @import { Screen } from "../../../lib/router.js" */
/** @import { Assignment } from "../shapes.js" */

const REFRESH_MS = 15_000;

/** @type {Screen} */
export default async function myExams(visit) {
  /** @returns {Promise<{assignments: Assignment[], total: number}>} */
  const load = () => get("/assignments", { ...paging(visit), own: true, q: visit.query("q") });

  /** @param {{assignments: Assignment[], total: number}} found */
  function draw({ assignments, total }) {
    if (total === 0) {
      return visit.query("q") ? noMatch() : empty("exam", words.none, words.noneHint);
    }
    return [
      assignments.map((assignment) => h("section.card", ownExam(visit, assignment, "h2"))),
      pager(visit, total),
    ];
  }

  const list = await live(visit, load, draw, { every: REFRESH_MS });
  return [pageHeader(menuWords.myExams), h(".row", searchBox(visit, words.search)), list];
}
