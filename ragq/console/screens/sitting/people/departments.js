import { searchBox } from "../../../components/filters.js";
import { live } from "../../../components/live.js";
import { pageHeader } from "../../../components/page.js";
import { empty } from "../../../components/states.js";
import { table } from "../../../components/table.js";
import { get } from "../../../lib/api.js";
import { h } from "../../../lib/dom.js";
import { number } from "../../../lib/format.js";
import { href } from "../../../lib/router.js";
import { menuWords } from "../menu-words.js";
import { searchedPage } from "../whole-list.js";
import { terms } from "../words.js";
import { peopleTabs } from "./tabs.js";
import { words } from "./words.js";

/** @import { Screen } from "../../../lib/router.js" */
/** @import { Department } from "../shapes.js" */

/** @type {Screen} */
export default async function departments(visit) {
  /** @param {Department[]} page */
  const drawPage = (page) =>
    table(page, [
      {
        label: terms.department,
        kind: "main",
        cell: ({ name }) => h("a", { href: href("/people", { department: name }) }, name),
      },
      { label: words.headcount, kind: "number", cell: ({ people }) => number(people) },
    ]);
  /** @param {Department[]} all */
  const draw = (all) =>
    all.length === 0
      ? empty("people", words.noDepartments, words.noDepartmentsHint)
      : searchedPage(visit, all, ({ name }) => name, drawPage);
  return [
    pageHeader(menuWords.people),
    peopleTabs("departments"),
    h(".row", searchBox(visit, words.searchDepartments)),
    await live(visit, () => get("/departments"), draw),
  ];
}
