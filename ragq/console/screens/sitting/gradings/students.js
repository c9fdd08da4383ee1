import { badge } from "../../../components/badge.js";
import { table } from "../../../components/table.js";
import { h } from "../../../lib/dom.js";
import { href } from "../../../lib/router.js";
import { common } from "../../../lib/words.js";
import { dotted, outOf } from "../standing.js";
import { searchedPage } from "../whole-list.js";
import { statusWords, terms } from "../words.js";
import { totalsTab } from "./header.js";
import { words } from "./words.js";

/** @import { Screen } from "../../../lib/router.js" */
/** @import { Totals } from "./header.js" */

/** @type {Screen} */
export default function students(visit) {
  const marksOf = (/** @type {string} */ student) =>
    href(`/gradings/${visit.part("id")}`, { q: student });

  /** @param {Totals["students"]} page */
  const drawPage = (page) =>
    table(page, [
      {
        label: terms.name,
        kind: "main",
        cell: (each) => [
          h("a", { href: marksOf(each.student) }, each.name || each.student || words.unnamed),
          h("small", each.number),
        ],
      },
      { label: terms.department, cell: (each) => each.department },
      {
        label: common.status,
        cell: (each) =>
          each.provisional ? badge(words.provisional, "warn") : badge(statusWords.marked),
      },
      { label: terms.score, kind: "number", cell: outOf },
    ]);
  return totalsTab(visit, "/students", terms.searchPeople, (totals) =>
    searchedPage(
      visit,
      totals.students,
      (each) => dotted(each.student, each.name, each.number, each.department),
      drawPage,
    ),
  );
}
