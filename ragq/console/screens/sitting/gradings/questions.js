import { table } from "../../../components/table.js";
import { h } from "../../../lib/dom.js";
import { number, percent } from "../../../lib/format.js";
import { href } from "../../../lib/router.js";
import { searchedPage } from "../whole-list.js";
import { terms } from "../words.js";
import { totalsTab } from "./header.js";
import { words } from "./words.js";

/** @import { Screen } from "../../../lib/router.js" */
/** @import { Totals } from "./header.js" */

/** @type {Screen} */
export default function questions(visit) {
  const marksOf = (/** @type {string} */ question) =>
    href(`/gradings/${visit.part("id")}`, { question });

  /** @param {Totals["questions"]} page */
  const drawPage = (page) => [
    table(page, [
      {
        label: terms.question,
        kind: "main",
        cell: (each) => h("a", { href: marksOf(each.question_id) }, each.stem),
      },
      { label: terms.answers, kind: "number", cell: (each) => number(each.answers) },
      { label: terms.meanMark, kind: "number", cell: (each) => percent(each.difficulty) },
      {
        label: words.discrimination,
        kind: "number",
        cell: (each) => (each.discrimination === null ? "–" : number(each.discrimination, 2)),
      },
    ]),
    h("small", words.discriminationHint),
  ];
  return totalsTab(visit, "/questions", terms.searchQuestions, (totals) =>
    searchedPage(visit, totals.questions, ({ stem }) => stem, drawPage),
  );
}
