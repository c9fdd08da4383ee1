// The dialogs that add and edit a person, and the one that shows their first password.
import { button, copyButton } from "../../../components/buttons.js";
import { formDialog, openDialog } from "../../../components/dialog.js";
import { checkbox, field, fieldset, select } from "../../../components/fields.js";
import { notice } from "../../../components/states.js";
import { toast } from "../../../components/toast.js";
import { get, post, put } from "../../../lib/api.js";
import { keepToken, token } from "../../../lib/credentials.js";
import { h, newId } from "../../../lib/dom.js";
import { can, loadSession, session } from "../../../lib/session.js";
import { common, roleNames } from "../../../lib/words.js";
import { collectionBoxes } from "../collections-field.js";
import { terms } from "../words.js";
import { words } from "./words.js";

/** @import { Values } from "../../../components/form.js" */
/** @import { Visit } from "../../../lib/router.js" */
/** @import { Role } from "../../../lib/session.js" */
/** @import { Department } from "../shapes.js" */

/**
 * @typedef {object} Person
 * @property {string} username
 * @property {string} name
 * @property {string} department
 * @property {Role} role
 * @property {string[] | null} collections Null stands for all of them.
 * @property {boolean} disabled
 * @property {boolean} has_own_password
 * @property {string} [first_password]
 * @property {string} [token] A login for the first person, whose adding locks the service.
 */

const SHORTEST_PASSWORD = 8;

/** @param {Person} person */
export const personPath = ({ username }) => `/people/${encodeURIComponent(username)}`;

/** @param {Person} person */
export const isMe = ({ username }) => username === session.me?.username;

/** @param {Visit} visit */
export async function addPerson(visit) {
  const isUnlocked = !token() && can("admin");

  /** @param {Values} values */
  async function onSubmit(values) {
    const login = { username: values.text("username"), password: values.text("password") || null };
    /** @type {Person} */
    const person = await post("/people", { ...login, ...detailsIn(values), ...rightsIn(values) });
    if (person.token) {
      keepToken(person.token, false);
      await loadSession();
    } else if (person.first_password) {
      return showFirstPassword(visit, person);
    }
    toast(common.saved);
    visit.reload();
  }

  const password = h("input", {
    name: "password",
    type: "password",
    minLength: SHORTEST_PASSWORD,
    autocomplete: "new-password",
  });
  formDialog(
    { title: words.add, action: common.add, draft: "new person", onSubmit },
    isUnlocked && notice("info", words.firstAdmin),
    field(
      terms.username,
      h("input", {
        name: "username",
        required: true,
        maxLength: 100,
        autocomplete: "off",
        autocapitalize: "off",
      }),
    ),
    await detailFields({ name: "", department: "" }),
    await rightsFields({
      role: isUnlocked ? "admin" : "reader",
      collections: session.me?.collections ?? null,
    }),
    field(words.password, password, words.passwordHint),
  );
}

/**
 * Nobody may change their own rights, so those are left out of their own dialog.
 * @param {Visit} visit
 * @param {Person} person
 */
export async function editPerson(visit, person) {
  /** @param {Values} values */
  async function onSubmit(values) {
    const rights = {
      ...rightsIn(values),
      all_collections: values.isChecked("all_collections"),
      disabled: values.isChecked("disabled"),
    };
    await put(personPath(person), { ...detailsIn(values), ...(!isMe(person) && rights) });
    if (isMe(person)) await loadSession();
    toast(common.saved);
    visit.reload();
  }

  formDialog(
    { title: words.edit({ name: person.name }), action: common.save, onSubmit },
    await detailFields(person),
    !isMe(person) && [
      await rightsFields(person),
      checkbox(words.disable, { name: "disabled", checked: person.disabled }),
    ],
  );
}

/**
 * The list is loaded again only afterwards, since that closes every dialog.
 * @param {Visit} visit
 * @param {Person} person
 */
export function showFirstPassword(visit, { name, username, first_password = "" }) {
  const dialog = openDialog(words.firstPassword, [
    h("p", words.firstPasswordHint({ name })),
    h(
      "dl.credentials",
      h("dt", terms.username),
      h("dd", h("code", username)),
      h("dt", words.firstPassword),
      h("dd", h("code", first_password), copyButton(first_password)),
    ),
    h(
      ".row.end",
      button(words.done, () => dialog.close(), { kind: "primary" }),
    ),
  ]);
  dialog.addEventListener("close", () => visit.reload());
}

/** @param {Pick<Person, "name" | "department">} person */
async function detailFields({ name, department }) {
  /** @type {Department[]} */
  const departments = await get("/departments");
  const known = h(
    "datalist",
    { id: newId() },
    departments.map((each) => h("option", { value: each.name })),
  );
  return [
    field(
      terms.name,
      h("input", { name: "name", value: name, maxLength: 200, autocomplete: "off" }),
    ),
    field(
      terms.department,
      h("input", { name: "department", value: department, maxLength: 200, list: known.id }),
    ),
    known,
  ];
}

/** @param {Pick<Person, "role" | "collections">} person */
async function rightsFields({ role, collections }) {
  const grantable = Object.entries(roleNames).filter(([name]) => can(/** @type {Role} */ (name)));
  const mayGrantAll = session.me?.collections === null;
  const all =
    mayGrantAll &&
    checkbox(common.allCollections, { name: "all_collections", checked: collections === null });
  const granted = fieldset(words.collections, all, await collectionBoxes(collections ?? []));
  granted.classList.add("granted-collections");
  return [field(words.role, select(grantable, { name: "role", value: role })), granted];
}

/** @param {Values} values */
function detailsIn(values) {
  return { name: values.text("name"), department: values.text("department") };
}

/** @param {Values} values */
function rightsIn(values) {
  return {
    role: values.text("role"),
    collections: values.isChecked("all_collections") ? null : values.list("collections"),
  };
}
