// Addresses such as #/exams/7?page=2, and the routes that they lead to.
import { withQuery } from "./api.js";

/** @import { Query } from "./api.js" */
/** @import { Child } from "./dom.js" */
/** @import { IconName } from "../components/icon.js" */
/** @import { Role } from "./session.js" */

/** @typedef {(visit: Visit) => Child | Promise<Child>} Screen */
/**
 * @typedef {object} MenuEntry
 * @property {"main" | "knowledge" | "training" | "system"} group
 * @property {string} label
 * @property {IconName} icon
 * @property {() => boolean} [when] A further condition for showing the entry.
 */
/**
 * @typedef {object} Route
 * @property {string} path With a colon before each variable part, as in "/exams/:id".
 * @property {Role} role The least role that may open it.
 * @property {() => Promise<{default: Screen}>} screen
 * @property {MenuEntry} [menu]
 * @property {string} [under] The path of the menu entry to mark, if `path` does not start with it.
 */

/** One stay on a screen, from its opening until the user leaves. */
export class Visit {
  #leaving = new AbortController();
  /** @type {(() => unknown)[]} */
  #queryListeners = [];
  /** @type {(() => unknown)[]} */
  #shownListeners = [];
  /** @type {Record<string, string>} */
  #parts;
  /** Aborted when the user leaves. Give it to listeners and long requests. */
  signal = this.#leaving.signal;

  /** @param {Record<string, string>} parts */
  constructor(parts) {
    this.#parts = parts;
  }

  /**
   * Give a variable part of the path.
   * @param {string} name
   */
  part(name) {
    return this.#parts[name] ?? "";
  }

  /**
   * Give a field of the address's query, or "".
   * @param {string} name
   */
  query(name) {
    return currentAddress().query.get(name) ?? "";
  }

  /**
   * Change fields of the query without drawing the screen anew. Its live regions load again.
   * @param {Query} changes An empty value removes its field.
   * @param {{replace?: boolean}} [options] With `replace`, Back skips the present address.
   */
  setQuery(changes, { replace = false } = {}) {
    if (this.signal.aborted) return;
    const address = href(currentAddress().path, { ...currentQuery(), ...changes });
    history[replace ? "replaceState" : "pushState"](null, "", address);
    for (const listener of this.#queryListeners) listener();
  }

  /**
   * Give this screen another address, as when what it shows has just been given an id.
   * @param {string} path
   */
  setPath(path) {
    if (this.signal.aborted) return;
    history.replaceState(null, "", href(path, currentQuery()));
  }

  /** @param {() => unknown} listener */
  onQuery(listener) {
    this.#queryListeners.push(listener);
  }

  /**
   * Open another screen. Once the user has left this one it does nothing, so that slow work
   * never moves them.
   * @param {string} address As `href` gives it.
   * @param {{replace?: boolean}} [options]
   */
  go(address, { replace = false } = {}) {
    if (this.signal.aborted) return;
    history[replace ? "replaceState" : "pushState"](null, "", address);
    redraw();
  }

  /** Load and draw this screen anew, if the user is still on it. */
  reload() {
    if (!this.signal.aborted) redraw();
  }

  /**
   * Do something again and again while the screen is in view. Runs never overlap.
   * @param {number} milliseconds
   * @param {() => unknown} action
   */
  async every(milliseconds, action) {
    while (true) {
      await sleep(milliseconds);
      if (this.signal.aborted) return;
      if (!document.hidden) await action();
    }
  }

  /**
   * Do something once the screen is in the page, such as scrolling to a part of it.
   * @param {() => unknown} listener
   */
  onShown(listener) {
    this.#shownListeners.push(listener);
  }

  announceShown() {
    for (const listener of this.#shownListeners) listener();
  }

  end() {
    this.#leaving.abort();
  }
}

/**
 * Give the address of a screen, for a link.
 * @param {string} path
 * @param {Query} [query]
 */
export function href(path, query) {
  return `#${withQuery(path, query)}`;
}

export function currentAddress() {
  const [path, ...query] = location.hash.slice(1).split("?");
  return { path: path || "/", query: new URLSearchParams(query.join("?")) };
}

/**
 * Find the first route that a path fits, and the values of its variable parts.
 * @param {Route[]} routes
 * @param {string} path
 */
export function match(routes, path) {
  for (const route of routes) {
    const pattern = new RegExp(`^${route.path.replace(/:(\w+)/g, "(?<$1>[^/]+)")}/?$`);
    const found = pattern.exec(path);
    if (!found) continue;
    const parts = Object.entries(found.groups ?? {}).map(([name, part]) => [name, decoded(part)]);
    return { route, parts: Object.fromEntries(parts) };
  }
  return null;
}

/** Have the shell draw the screen at the present address. */
export function redraw() {
  dispatchEvent(new Event("redraw"));
}

/** @param {number} milliseconds */
export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** @returns {Query} */
function currentQuery() {
  const { query } = currentAddress();
  return Object.fromEntries([...query.keys()].map((name) => [name, query.getAll(name)]));
}

/** @param {string} part */
function decoded(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part; // A link that was cut short names nothing, and its screen will say so.
  }
}
