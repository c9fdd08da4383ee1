import { submitButton } from "../../components/buttons.js";
import { field } from "../../components/fields.js";
import { form } from "../../components/form.js";
import { toast } from "../../components/toast.js";
import { post } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { currentAddress, href } from "../../lib/router.js";
import { loadSession, session } from "../../lib/session.js";
import { common } from "../../lib/words.js";
import { newPasswordFields, newPasswordIn } from "./new-password.js";
import { words } from "./words.js";

/** @type {import("../../lib/router.js").Screen} */
export default function password(visit) {
  /** @param {import("../../components/form.js").Values} values */
  async function onSubmit(values) {
    const change = { password: values.text("password"), new_password: newPasswordIn(values) };
    await post("/auth/password", change);
    await loadSession();
    toast(words.passwordSet);
    if (currentAddress().path === "/password") visit.go(href("/"), { replace: true });
    else visit.reload();
  }

  const present = { name: "password", type: "password", autocomplete: "current-password" };
  const opening = session.me?.must_set_password
    ? h("p.quiet", words.firstPassword)
    : field(words.presentPassword, h("input", { ...present, required: true }));
  return h(
    ".card.stack.narrow",
    h("h1", words.choosePassword),
    form({ onSubmit }, opening, newPasswordFields(), submitButton(common.save)),
  );
}
