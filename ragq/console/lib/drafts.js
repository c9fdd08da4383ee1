// What the user has typed and not yet sent. It survives a reload, Back and an expired login.
import { loginStorage } from "./credentials.js";
import { session } from "./session.js";

const PREFIX = "draft ";

/**
 * Give a place to keep a JSON value. Each user has their own.
 * @param {string} name
 */
export function draft(name) {
  const key = `${PREFIX}${session.me?.username ?? ""} ${name}`;
  // A draft may be in either storage, since the next login need not be kept as the last one was.
  const clear = () => {
    sessionStorage.removeItem(key);
    localStorage.removeItem(key);
  };
  return {
    /** @returns {any} Null if nothing is kept. */
    read: () => JSON.parse(sessionStorage.getItem(key) ?? localStorage.getItem(key) ?? "null"),
    write(/** @type {unknown} */ value) {
      clear();
      loginStorage().setItem(key, JSON.stringify(value));
    },
    clear,
  };
}

/** Leave nothing behind for the next user of this browser. */
export function clearDrafts() {
  for (const storage of [sessionStorage, localStorage]) {
    for (const key of Object.keys(storage)) {
      if (key.startsWith(PREFIX)) storage.removeItem(key);
    }
  }
}

/**
 * Put a form's draft back into its named controls, and keep it current. Passwords are never kept.
 * @param {HTMLFormElement} form
 * @param {string} name
 */
export function keepDraft(form, name) {
  const kept = draft(name);
  const values = kept.read() ?? {};
  for (const control of controlsOf(form)) {
    const value = values[keyOf(control)];
    if (value !== undefined) Reflect.set(control, propertyOf(control), value);
  }
  form.addEventListener("input", () => {
    const entries = controlsOf(form).map((each) => [
      keyOf(each),
      Reflect.get(each, propertyOf(each)),
    ]);
    kept.write(Object.fromEntries(entries));
  });
  return kept;
}

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Control */

/** @param {HTMLFormElement} form */
function controlsOf(form) {
  const named = /** @type {Control[]} */ ([
    ...form.querySelectorAll(":is(input, textarea, select)[name]"),
  ]);
  return named.filter(({ type }) => !["password", "file", "hidden"].includes(type));
}

/** @param {Control} control */
function propertyOf({ type }) {
  return type === "checkbox" || type === "radio" ? "checked" : "value";
}

/** @param {Control} control */
function keyOf(control) {
  return propertyOf(control) === "checked" ? `${control.name}=${control.value}` : control.name;
}
