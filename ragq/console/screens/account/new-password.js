// A new password, typed twice.
import { field } from "../../components/fields.js";
import { h } from "../../lib/dom.js";
import { Problem } from "../../lib/errors.js";
import { words } from "./words.js";

const SECRET = { type: "password", autocomplete: "new-password", required: true };

export function newPasswordFields() {
  const first = h("input", { ...SECRET, name: "new_password", minLength: 8 });
  return [
    field(words.newPassword, first, words.passwordRule),
    field(words.again, h("input", { ...SECRET, name: "again" })),
  ];
}

/** @param {import("../../components/form.js").Values} values */
export function newPasswordIn(values) {
  if (values.text("new_password") !== values.text("again")) throw new Problem(words.differ);
  return values.text("new_password");
}
