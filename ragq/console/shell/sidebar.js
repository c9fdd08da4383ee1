// The menu, and below it who is logged in. On a phone it folds away behind a button.
import { button, iconButton, linkButton } from "../components/buttons.js";
import { icon } from "../components/icon.js";
import { post } from "../lib/api.js";
import { forgetToken, token } from "../lib/credentials.js";
import { h } from "../lib/dom.js";
import { clearDrafts } from "../lib/drafts.js";
import { switchLanguage, wordFor } from "../lib/language.js";
import { href } from "../lib/router.js";
import { can, session } from "../lib/session.js";
import { roleNames } from "../lib/words.js";
import { routes } from "./routes.js";
import { groupNames, words } from "./words.js";

/** @import { Route } from "../lib/router.js" */

const GROUPS = ["main", "knowledge", "training", "system"];
const QUIET = /** @type {const} */ ({ kind: "quiet", small: true });

/** @param {Route} [current] */
export function sidebar(current) {
  const toggle = iconButton("menu", words.menu, () => {
    toggle.ariaExpanded = String(toggle.ariaExpanded !== "true");
  });
  toggle.ariaExpanded = "false";
  const groups = GROUPS.map((group) => menuGroup(group, current));
  const menu = h("nav", { "aria-label": words.menu }, groups);
  // A link to the present address draws nothing anew, so the menu must fold itself.
  menu.addEventListener("click", () => toggle.setAttribute("aria-expanded", "false"));
  return [h(".sidebar-top", brand(), toggle), h(".sidebar-body", menu, account())];
}

/** Make what stands in for the sidebar until someone has logged in. */
export function doorway() {
  return h(".sidebar-top", brand(), h(".row", token() && logOutButton(), languageButton()));
}

function brand() {
  const src = new URL("../icon.svg", import.meta.url).href;
  return h("a.brand", { href: href("/") }, h("img", { src, alt: "" }), "ragq");
}

/**
 * @param {string} group
 * @param {Route} [current]
 */
function menuGroup(group, current) {
  const currentPath = `${current?.under ?? current?.path}/`;
  const links = routes.flatMap(({ path, role, menu }) => {
    if (menu?.group !== group || !can(role) || menu.when?.() === false) return [];
    const marks = { "aria-current": currentPath.startsWith(`${path}/`) ? "page" : null };
    return h("a", { href: href(path), ...marks }, icon(menu.icon), menu.label);
  });
  // An employee's few entries need no headings.
  const hasHeading = group !== "main" && can("editor");
  return links.length > 0 && [hasHeading && h("p", wordFor(groupNames, group)), links];
}

function account() {
  if (!session.me) return null;
  const { name, username, role } = session.me;
  const shownName = name || username;
  return h(
    ".account",
    h(".who", h("strong", shownName ?? roleNames[role]), shownName && h("small", roleNames[role])),
    languageButton(),
    username && linkButton(words.changePassword, href("/password"), { ...QUIET, icon: "key" }),
    // Someone who is served without a login may still have an account of their own.
    token() ? logOutButton() : linkButton(words.logIn, href("/login"), { ...QUIET, icon: "key" }),
  );
}

function languageButton() {
  return button(words.otherLanguage, switchLanguage, { ...QUIET, icon: "language" });
}

function logOutButton() {
  return button(words.logOut, logOut, { ...QUIET, icon: "logOut" });
}

async function logOut() {
  // This browser must forget the login even if the server cannot be told.
  await post("/auth/logout").catch(() => null);
  forgetToken();
  clearDrafts();
  history.replaceState(null, "", href("/"));
  location.reload();
}
