// Who is using the console.
import { get } from "./api.js";

/** @typedef {"reader" | "editor" | "admin"} Role */
/**
 * The fields of a person are null for a key, and for a caller who needs no login.
 * @typedef {object} Me
 * @property {Role} role
 * @property {string[] | null} collections Null stands for all of them.
 * @property {string | null} username
 * @property {string | null} name
 * @property {string | null} department
 * @property {boolean} must_set_password
 */

const ROLES = ["reader", "editor", "admin"];

export const session = {
  /** @type {Me | null} Null until someone has logged in. */
  me: null,
  /** The server's time zone, such as "+08:00". */
  utcOffset: "",
};

export async function loadSession() {
  // Unlike /auth/me, /health answers a stranger without an error.
  const { role, utc_offset = "" } = await get("/health");
  session.utcOffset = utc_offset;
  session.me = role ? await get("/auth/me") : null;
}

/**
 * Say whether the user has this role or a higher one.
 * @param {Role} role
 */
export function can(role) {
  return session.me !== null && ROLES.indexOf(session.me.role) >= ROLES.indexOf(role);
}

/** Say whether the user is a person with an account, as one who sits exams must be. */
export function isPerson() {
  return Boolean(session.me?.username);
}
