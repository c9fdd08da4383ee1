import { badge } from "../../../components/badge.js";
import { linkButton } from "../../../components/buttons.js";
import { filterSelect, searchBox } from "../../../components/filters.js";
import { live } from "../../../components/live.js";
import { pageHeader } from "../../../components/page.js";
import { pager, paging } from "../../../components/pager.js";
import { empty, noMatch } from "../../../components/states.js";
import { table } from "../../../components/table.js";
import { get } from "../../../lib/api.js";
import { h } from "../../../lib/dom.js";
import { number } from "../../../lib/format.js";
import { href } from "../../../lib/router.js";
import { common } from "../../../lib/words.js";
import { menuWords } from "../menu-words.js";
import { stateBadge, windowOf } from "../standing.js";
import { stateWords, terms } from "../words.js";
import { pathOf } from "./header.js";
import { words } from "./words.js";

/** @import { Screen } from "../../../lib/router.js" */
/** @import { Assignment } from "../shapes.js" */

/** @type {Screen} */
export default async function assignments(visit) {
  /** @returns {Promise<{assignments: Assignment[], total: number}>} */
  const load = () =>
    get("/assignments", {
      ...paging(visit),
      own: false,
      q: visit.query("q"),
      state: visit.query("state"),
    });
  const list = await live(visit, load, ({ assignments, total }) => {
    if (total === 0) {
      return visit.query("q") || visit.query("state")
        ? noMatch()
        : empty("calendar", words.none, words.noneHint);
    }
    const listed = table(assignments, [
      {
        label: terms.title,
        kind: "main",
        cell: (each) => [
          h("a", { href: href(pathOf(each)) }, each.title),
          h("small", windowOf(each)),
        ],
      },
      { label: common.status, cell: stateBadge },
      {
        label: words.handedIn,
        kind: "number",
        cell: ({ progress }) =>
          progress && `${number(progress.handed_in)} / ${number(progress.people)}`,
      },
      assignments.some(reviewLink) && { label: words.review, cell: reviewLink },
    ]);
    return [listed, pager(visit, total)];
  });
  const actions = linkButton(words.chooseExam, href("/exams"), { kind: "primary", icon: "add" });
  return [
    pageHeader(menuWords.assignments, { actions }),
    h(
      ".row",
      searchBox(visit, words.search),
      filterSelect(visit, common.status, "state", [
        ["", words.allStatuses],
        ...Object.entries(stateWords),
      ]),
    ),
    list,
  ];
}

/** @param {Assignment} assignment */
function reviewLink(assignment) {
  const count = assignment.progress?.to_review ?? 0;
  return (
    count > 0 &&
    h("a", { href: href(`${pathOf(assignment)}/review`) }, badge(terms.toReview({ count }), "warn"))
  );
}
