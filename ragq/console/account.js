// Logging in and out, and choosing a password.
import { call, session } from "./api.js";
import { button, field, formOf, h, refresh, submit, toast } from "./dom.js";
import { t } from "./words.js";

const secret = (name, autocomplete, more = {}) => h("input", { name, type: "password", required: true, autocomplete, ...more });

function leave(page) {
  if (location.hash === `#/${page}`) location.hash = "#/";
  else refresh();
}

export function login() {
  const enter = async (fields) => {
    const username = fields.get("username").trim();
    // A pasted key often has a space at its end, while a password may really have one.
    const password = username ? fields.get("password") : fields.get("password").trim();
    const { token } = await call("POST", "/auth/login", { username, password });
    if (token === "no-key-needed") throw new Error(t("There is no such person."));
    session.key = token;
    leave("login");
  };
  return [h("h1", t("Log in")), h(".card", formOf(enter,
    field("Username", h("input", { name: "username", autocomplete: "username", autofocus: true })),
    field("Password or API key", secret("password", "current-password")),
    submit("Log in"),
    h("p.quiet", t("An administrator who cannot log in runs:"), " ", h("code", "ragq people recover USERNAME"))))];
}

export function password() {
  const isFirst = session.me.must_set_password;
  const save = async (fields) => {
    if (fields.get("new_password") !== fields.get("again")) throw new Error(t("The two new passwords differ."));
    await call("POST", "/auth/password", { password: fields.get("password"), new_password: fields.get("new_password") });
    toast(t("Your password is set."));
    leave("password");
  };
  return [h("h1", t("Choose a password")), h(".card", formOf(save,
    isFirst ? h("p", t("A first password works only once. Choose your own now.")) : field("Present password", secret("password", "current-password")),
    field("New password", secret("new_password", "new-password", { minLength: 8 })),
    field("Type it again", secret("again", "new-password")),
    submit("Save")))];
}

async function logOut() {
  await call("POST", "/auth/logout").finally(() => {
    session.key = null;
    refresh();
  });
}

// The end of the header: who is logged in, and the way in or out.
export function account() {
  if (!session.health.role) return [];
  // Without a key an editor is on a trusted network, and may still have an account of their own.
  if (!session.key) return session.health.role === "editor" && h("a", { href: "#/login" }, t("Log in"));
  return [session.me.name && h("a.text", { href: "#/password" }, session.me.name), button("Log out", logOut)];
}
