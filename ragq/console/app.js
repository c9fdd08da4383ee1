import { call, get, session } from "./api.js";
import { ask } from "./ask.js";
import { button, field, fill, formOf, h, refresh, submit } from "./dom.js";
import { evaluation } from "./evaluation.js";
import { exams, sit } from "./exams.js";
import { home } from "./home.js";
import { intents } from "./intents.js";
import { library } from "./library.js";
import { marks } from "./marks.js";
import { tasks } from "./tasks.js";
import { language, switchLanguage, t } from "./words.js";

const PAGES = { "": home, ask, library, tasks, exams, sit, marks, intents, evaluation };
const FOR_READERS = { ask: "Ask", library: "Library", exams: "Exams" };
const FOR_EDITORS = { ...FOR_READERS, marks: "Marks", tasks: "Tasks", intents: "Intents", evaluation: "Evaluation" };

function login() {
  const enter = async (fields) => {
    session.key = (await call("POST", "/auth/login", { password: fields.get("key").trim() })).token;
    refresh();
  };
  return [h("h1", t("Log in")), h(".card", formOf(enter,
    field("API key", h("input", { name: "key", type: "password", required: true, autocomplete: "current-password" })),
    submit("Log in"),
    h("p.quiet", t("An administrator makes one with:"), " ", h("code", "ragq keys create NAME"))))];
}

function header(current) {
  const links = !session.health.role ? {} : session.canEdit ? FOR_EDITORS : FOR_READERS;
  return [
    h("a", { href: "#/" }, "ragq"),
    h("nav", Object.entries(links).map(([page, label]) =>
      h("a", { href: `#/${page}`, "aria-current": page === current && "page" }, t(label)))),
    button(language() === "zh" ? "English" : "中文", () => (switchLanguage(), refresh())),
    session.key && button("Log out", () => ((session.key = null), refresh())),
  ];
}

let latest;
async function show() {
  const turn = (latest = {});
  const [name = "", argument] = location.hash.slice(2).split("/").map(decodeURIComponent);
  let content;
  try {
    session.health = await get("/health");
    content = await (session.health.role ? PAGES[name] ?? home : login)(argument);
  } catch (error) {
    content = h(".card.note.bad", error.message);
  }
  if (turn !== latest) return;
  document.documentElement.lang = language();
  document.querySelector("dialog")?.close();
  fill(document.querySelector("header"), header(name));
  const main = fill(document.querySelector("main"), content);
  (main.querySelector("[autofocus]") ?? main).focus({ preventScroll: true });
}

addEventListener("hashchange", show);
show();
