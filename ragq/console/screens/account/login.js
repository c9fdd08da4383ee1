import { button, submitButton } from "../../components/buttons.js";
import { checkbox, field } from "../../components/fields.js";
import { form } from "../../components/form.js";
import { post } from "../../lib/api.js";
import { keepToken } from "../../lib/credentials.js";
import { fill, h } from "../../lib/dom.js";
import { hasCode, Problem } from "../../lib/errors.js";
import { currentAddress, href } from "../../lib/router.js";
import { loadSession, session } from "../../lib/session.js";
import { words } from "./words.js";

/** @import { Values } from "../../components/form.js" */

/** @type {import("../../lib/router.js").Screen} */
export default function login(visit) {
  const node = h(".card.stack.narrow");

  /** @param {Values} values */
  async function onSubmit(values) {
    keepToken(await tokenFor(values), values.isChecked("stay"));
    const { lastUsername } = session;
    await loadSession();
    if (currentAddress().path === "/login") visit.go(href("/"), { replace: true });
    else visit.reload();
    // The page may still hold what the last user was doing, such as their uploads.
    if (lastUsername && lastUsername !== session.lastUsername) location.reload();
  }

  /** @param {boolean} byKey */
  function draw(byKey) {
    const fields = byKey ? keyField() : passwordFields();
    const other = byKey ? words.usePassword : words.useKey;
    const stay = checkbox(words.stay, { name: "stay" });
    fill(
      node,
      h("h1", words.logIn),
      form({ onSubmit }, fields, stay, submitButton(words.logIn)),
      button(other, () => draw(!byKey), { kind: "quiet", small: true }),
      h(
        ".login-help.stack.tight",
        help(words.forgotten, words.forgottenHint, "ragq people recover USERNAME"),
        help(
          words.firstVisit,
          words.firstVisitHint,
          "ragq people add NAME --role admin --password",
        ),
      ),
    );
    node.querySelector("input")?.focus();
    return node;
  }

  return draw(false);
}

/** @param {Values} values */
async function tokenFor(values) {
  // A pasted key often has a space at its end, while a password may really have one.
  const key = values.text("key").trim();
  const given = { username: values.text("username").trim(), password: values.text("password") };
  try {
    const { token } = await post("/auth/login", key ? { password: key } : given);
    // Where no login is needed, the server lets in a name that it does not know.
    if (token !== "no-key-needed") return token;
  } catch (error) {
    if (!hasCode(error, "UNAUTHORIZED")) throw error;
  }
  throw new Problem(key ? words.notAKey : words.wrong);
}

function passwordFields() {
  const username = { name: "username", autocomplete: "username", autocapitalize: "none" };
  const password = { name: "password", type: "password", autocomplete: "current-password" };
  return [
    field(words.username, h("input", { ...username, required: true, autofocus: true })),
    field(words.password, h("input", { ...password, required: true })),
  ];
}

function keyField() {
  return field(words.apiKey, h("input", { name: "key", type: "password", required: true }));
}

/**
 * @param {string} question
 * @param {string} answer
 * @param {string} command
 */
function help(question, answer, command) {
  return h("details", h("summary", question), h("p", answer, " ", h("code", command)));
}
