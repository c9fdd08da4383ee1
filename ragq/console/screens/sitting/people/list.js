import { badge } from "../../../components/badge.js";
import { button, iconButton, linkButton } from "../../../components/buttons.js";
import { confirmed } from "../../../components/dialog.js";
import { filterSelect, searchBox } from "../../../components/filters.js";
import { live } from "../../../components/live.js";
import { pageHeader } from "../../../components/page.js";
import { pager, paging } from "../../../components/pager.js";
import { empty, noMatch } from "../../../components/states.js";
import { table } from "../../../components/table.js";
import { toast } from "../../../components/toast.js";
import { get, post, remove } from "../../../lib/api.js";
import { h } from "../../../lib/dom.js";
import { href } from "../../../lib/router.js";
import { can } from "../../../lib/session.js";
import { common, roleNames } from "../../../lib/words.js";
import { departmentFilter } from "../department-filter.js";
import { menuWords } from "../menu-words.js";
import { terms } from "../words.js";
import { addPerson, editPerson, isMe, personPath, showFirstPassword } from "./person-form.js";
import { peopleTabs } from "./tabs.js";
import { words } from "./words.js";

/** @import { Screen, Visit } from "../../../lib/router.js" */
/** @import { Department } from "../shapes.js" */
/** @import { Person } from "./person-form.js" */

/** @type {Screen} */
export default async function people(visit) {
  /** @returns {Promise<{people: Person[], total: number}>} */
  const load = () => get("/people", { ...paging(visit), ...filters() });
  const filters = () => ({
    q: visit.query("q"),
    department: visit.query("department"),
    role: visit.query("role"),
  });
  /** @type {Promise<Department[]>} */
  const loadingDepartments = get("/departments");

  /** @param {{people: Person[], total: number}} found */
  function draw({ people, total }) {
    if (total === 0) {
      return Object.values(filters()).some(Boolean)
        ? noMatch()
        : empty("people", words.none, words.noneHint);
    }
    const listed = table(people, [
      {
        label: terms.name,
        kind: "main",
        cell: (person) => [person.name, h("small", person.username)],
      },
      { label: terms.department, cell: (person) => person.department },
      { label: words.role, cell: (person) => roleNames[person.role] },
      { label: common.status, cell: statusOf },
      { label: common.actions, kind: "actions", cell: (person) => actionsFor(visit, person) },
    ]);
    return [listed, pager(visit, total)];
  }

  const [list, departments] = await Promise.all([live(visit, load, draw), loadingDepartments]);
  const actions = [
    linkButton(words.import, href("/people/import"), { icon: "upload" }),
    button(words.add, () => addPerson(visit), { kind: "primary", icon: "add" }),
  ];
  return [
    pageHeader(menuWords.people, { actions }),
    peopleTabs("people"),
    h(
      ".row",
      searchBox(visit, terms.searchPeople),
      departmentFilter(
        visit,
        departments.map(({ name }) => name),
      ),
      filterSelect(visit, words.role, "role", [["", words.allRoles], ...Object.entries(roleNames)]),
    ),
    list,
  ];
}

/** @param {Person} person */
function statusOf({ disabled, has_own_password }) {
  if (disabled) return badge(words.disabled, "bad");
  return !has_own_password && badge(words.noPassword);
}

/**
 * A trainer manages employees, and an administrator everyone.
 * @param {Visit} visit
 * @param {Person} person
 */
function actionsFor(visit, person) {
  if (person.role !== "reader" && !can("admin")) return null;
  const { name } = person;

  async function reset() {
    const isSure = await confirmed({
      title: words.reset({ name }),
      message: words.resetHint,
      action: words.resetAction,
    });
    if (!isSure) return;
    showFirstPassword(visit, await post(`${personPath(person)}/reset`));
  }

  async function removePerson() {
    const isSure = await confirmed({
      title: words.remove({ name }),
      message: words.removeHint,
      action: words.removeAction,
    });
    if (!isSure) return;
    await remove(personPath(person));
    toast(words.removed({ name }));
    visit.reload();
  }

  return [
    iconButton("edit", words.edit({ name }), () => editPerson(visit, person)),
    !isMe(person) && [
      iconButton("key", words.reset({ name }), reset),
      iconButton("trash", words.remove({ name }), removePerson),
    ],
  ];
}
