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
  /** @type {string | null} Who last used this page, even if their login has since ended. */
  lastUsername: null,
  /** The server's time zone, such as "+08:00", and the settings that screens mention. */
  service: { utc_offset: "", max_file_mb: 0, trash_days: 0 },
};

export async function loadSession() {
  // Unlike /auth/me, /health answers a stranger without an error.
  const { role, utc_offset = "", max_file_mb, trash_days } = await get("/health");
  session.service = { utc_offset, max_file_mb, trash_days };
  session.me = role ? await get("/auth/me") : null;
  if (session.me) session.lastUsername = session.me.username;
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
