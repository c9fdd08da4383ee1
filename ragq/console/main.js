// The console's entry: it lays out the page, and shows the screen that the address names.
import { linkButton } from "./components/buttons.js";
import { empty, failing, loading } from "./components/states.js";
import { toast, toasts } from "./components/toast.js";
import { connection, get, lostConnection } from "./lib/api.js";
import { forgetToken } from "./lib/credentials.js";
import { fill, h, refill } from "./lib/dom.js";
import { isAbort, messageOf, Problem } from "./lib/errors.js";
import { language } from "./lib/language.js";
import { currentAddress, href, match, redraw, Visit } from "./lib/router.js";
import { can, loadSession, session } from "./lib/session.js";
import { connectionBanner } from "./shell/connection-banner.js";
import { routes } from "./shell/routes.js";
import { rememberedScroll } from "./shell/scrolling.js";
import { doorway, sidebar } from "./shell/sidebar.js";
import { words } from "./shell/words.js";

/** @import { Route } from "./lib/router.js" */

/** A screen that loads sooner than this replaces the last one with no spinner between. */
const SPINNER_DELAY_MS = 250;

const header = h("header.sidebar");
const main = h("main", { tabIndex: -1 });
let visit = new Visit({});
let shownPath = "";
let hasFailedImport = false;

async function show() {
  const { path } = currentAddress();
  const found = match(routes, path);
  const scrollTop = rememberedScroll() ?? (path === shownPath ? scrollY : 0);
  const thisVisit = new Visit(found?.parts ?? {});
  visit.end();
  visit = thisVisit;
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();

  main.ariaBusy = "true";
  const spinner = setTimeout(() => visit === thisVisit && fill(main, loading()), SPINNER_DELAY_MS);
  const content = await contentFor(found?.route, thisVisit).catch(
    (error) => !isAbort(error) && failing(error, tryAgain),
  );
  clearTimeout(spinner);
  if (visit !== thisVisit) return;

  const isInside = session.me !== null && !session.me.must_set_password;
  document.body.className = isInside ? "inside" : "outside";
  refill(header, isInside ? sidebar(found?.route) : doorway());
  refill(main, content);
  main.ariaBusy = "false";
  document.title = [main.querySelector("h1")?.textContent, "ragq"].filter(Boolean).join(" · ");
  scrollTo(0, scrollTop);
  if (!main.querySelector(":focus")) focusContent();
  shownPath = path;
  thisVisit.announceShown();
}

/**
 * Logging in and choosing a first password happen at the address that was asked for, so that a
 * link still leads where it should.
 * @param {Route | undefined} route
 * @param {Visit} visit
 */
async function contentFor(route, visit) {
  const [screen] = await Promise.all([route && fetched(route.screen), session.me ?? loadSession()]);
  if (!session.me) return (await fetched(() => import("./screens/account/login.js")))(visit);
  if (session.me.must_set_password) {
    return (await fetched(() => import("./screens/account/password.js")))(visit);
  }
  if (route && screen && can(route.role)) return screen(visit);
  const home = linkButton(words.goHome, href("/"));
  return route ? empty("key", words.forbidden, "", home) : empty("search", words.noPage, "", home);
}

/** @param {Route["screen"]} importScreen */
async function fetched(importScreen) {
  try {
    return (await importScreen()).default;
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    hasFailedImport = true;
    return lostConnection(error);
  }
}

/** A browser never fetches a module again once that has failed, until the page is reloaded. */
async function tryAgain() {
  if (!hasFailedImport) return redraw();
  await get("/health");
  location.reload();
}

function focusContent() {
  const wanted = main.querySelector("[autofocus]");
  (wanted instanceof HTMLElement ? wanted : main).focus({ preventScroll: true });
}

// Handlers need no catch of their own: whatever fails in one is told to the user here.
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Problem || isAbort(event.reason)) event.preventDefault();
  if (!isAbort(event.reason)) toast(messageOf(event.reason), { tone: "bad" });
});

connection.addEventListener("unauthorised", () => {
  // A wrong password on the login screen is that screen's to show.
  if (!session.me || currentAddress().path === "/login") return;
  forgetToken();
  session.me = null;
  redraw();
});

// A file dropped beside its target would otherwise replace the console.
for (const name of /** @type {const} */ (["dragover", "drop"])) {
  addEventListener(name, (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
}

addEventListener("popstate", show);
addEventListener("redraw", show);
document.documentElement.lang = language === "zh" ? "zh-CN" : "en";
const skip = h("button.skip", { type: "button", onclick: () => main.focus() }, words.skip);
fill(document.body, skip, header, h(".content", connectionBanner(), main), toasts);
show();
