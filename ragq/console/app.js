import { account, login, password } from "./account.js";
import { get, session } from "./api.js";
import { ask } from "./ask.js";
import { button, fill, h, refresh } from "./dom.js";
import { evaluation } from "./evaluation.js";
import { exams, sit } from "./exams.js";
import { home } from "./home.js";
import { intents } from "./intents.js";
import { library } from "./library.js";
import { marks } from "./marks.js";
import { tasks } from "./tasks.js";
import { language, switchLanguage, t } from "./words.js";

const READER_PAGES = { "": home, ask, library, login, password };
const EDITOR_PAGES = { ...READER_PAGES, tasks, exams, sit, marks, intents, evaluation };
const FOR_READERS = { ask: "Ask", library: "Library" };
const FOR_EDITORS = { ...FOR_READERS, exams: "Exams", marks: "Marks", tasks: "Tasks", intents: "Intents", evaluation: "Evaluation" };

function pageFor(name) {
  if (!session.health.role) return login;
  if (session.me.must_set_password) return password;
  return (session.canEdit ? EDITOR_PAGES : READER_PAGES)[name] ?? home;
}

function header(current) {
  const links = !session.health.role ? {} : session.canEdit ? FOR_EDITORS : FOR_READERS;
  return [
    h("a", { href: "#/" }, "ragq"),
    h("nav", Object.entries(links).map(([page, label]) =>
      h("a", { href: `#/${page}`, "aria-current": page === current && "page" }, t(label)))),
    button(language() === "zh" ? "English" : "中文", () => (switchLanguage(), refresh())),
    account(),
  ];
}

let latest;
async function show() {
  const turn = (latest = {});
  const [name = "", argument] = location.hash.slice(2).split("/").map(decodeURIComponent);
  let content;
  try {
    session.health = await get("/health");
    session.me = session.health.role ? await get("/auth/me") : {};
    content = await pageFor(name)(argument);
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
