// Choosing who sits an exam.
import { button, iconButton } from "../../../components/buttons.js";
import { checkbox, field, fieldset } from "../../../components/fields.js";
import { get } from "../../../lib/api.js";
import { fill, h } from "../../../lib/dom.js";
import { Problem } from "../../../lib/errors.js";
import { number } from "../../../lib/format.js";
import { dotted } from "../standing.js";
import { words } from "./words.js";

/** @import { Values } from "../../../components/form.js" */
/** @import { Person } from "../people/person-form.js" */
/** @import { Department } from "../shapes.js" */

const MOST_SUGGESTED = 8;

/**
 * Make the fields for departments and for people who are named one by one.
 * @param {{departments?: string[], people?: string[]}} chosen
 * @param {(usernames: string[]) => void} [onPeople]
 */
export async function audienceFields({ departments = [], people = [] }, onPeople) {
  /** @type {Department[]} */
  const known = await get("/departments");
  const boxes = known.map(({ name, people: count }) =>
    checkbox([name, h("small", ` (${number(count)})`)], {
      name: "departments",
      value: name,
      checked: departments.includes(name),
    }),
  );
  return [
    boxes.length > 0 && fieldset(words.departments, h(".tick-list", boxes)),
    peoplePicker(people, onPeople),
  ];
}

/**
 * @param {Values} values
 */
export function audienceIn(values) {
  const audience = { departments: values.list("departments"), people: values.list("people") };
  if (audience.departments.length + audience.people.length === 0) {
    throw new Problem(words.needsSomeone);
  }
  return audience;
}

/**
 * @param {string[]} usernames
 * @param {(usernames: string[]) => void} [onChange]
 */
function peoplePicker(usernames, onChange) {
  /** The label of each chosen person, by their username. */
  const chosen = new Map(usernames.map((username) => [username, username]));
  const chips = h(".row");
  const suggestions = h(".row", { "aria-live": "polite" });

  function changed() {
    fill(chips, [...chosen].map(chip));
    onChange?.([...chosen.keys()]);
    search.focus();
  }

  /** @param {[string, string]} entry */
  function chip([username, name]) {
    const drop = () => {
      chosen.delete(username);
      changed();
    };
    return h(
      "span.person-chip",
      name,
      h("input", { type: "hidden", name: "people", value: username }),
      iconButton("close", words.removePerson({ name }), drop, { small: true }),
    );
  }

  /** @param {Person} person */
  function suggestion({ username, name, department }) {
    const label = name === username ? name : `${name} (${username})`;
    const pick = () => {
      chosen.set(username, label);
      search.value = "";
      fill(suggestions);
      changed();
    };
    return button(dotted(label, department), pick, { icon: "add", small: true });
  }

  async function suggest() {
    const q = search.value;
    /** @type {Person[]} */
    const found = q.trim() ? (await get("/people", { q, limit: MOST_SUGGESTED })).people : [];
    if (q !== search.value) return;
    const offered = found.filter(({ username, disabled }) => !disabled && !chosen.has(username));
    fill(
      suggestions,
      offered.length ? offered.map(suggestion) : q.trim() && h("small", words.nobodyFound),
    );
  }

  /**
   * Enter takes the first suggestion. It must not assign the exam.
   * @param {KeyboardEvent} event
   */
  function onkeydown(event) {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    suggestions.querySelector("button")?.click();
  }

  const search = h("input", { type: "search", maxLength: 200, oninput: suggest, onkeydown });
  return h(
    ".stack.tight",
    field(words.findPeople, search),
    suggestions,
    fill(chips, [...chosen].map(chip)),
  );
}
