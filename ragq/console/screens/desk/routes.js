import { session } from "../../lib/session.js";
import { menuWords } from "./menu-words.js";

/** All collections share the intent tree, so it is not for someone who has only some. */
const hasAllCollections = () => session.me?.collections === null;

/** @type {import("../../lib/router.js").Route[]} */
export const routes = [
  {
    path: "/unanswered",
    role: "editor",
    screen: () => import("./help-desk/groups.js"),
    menu: { group: "knowledge", label: menuWords.unanswered, icon: "help" },
  },
  {
    path: "/evaluation",
    role: "editor",
    screen: () => import("./evaluation/runs.js"),
    menu: { group: "knowledge", label: menuWords.evaluation, icon: "chart" },
  },
  { path: "/evaluation/:id", role: "editor", screen: () => import("./evaluation/run.js") },
  {
    path: "/evaluation/:id/compare",
    role: "editor",
    screen: () => import("./evaluation/compare.js"),
  },
  { path: "/evaluation/:id/trace", role: "editor", screen: () => import("./evaluation/trace.js") },
  {
    path: "/evaluation/:id/report",
    role: "editor",
    screen: () => import("./evaluation/report.js"),
  },
  {
    path: "/intents",
    role: "editor",
    screen: () => import("./intents/tree.js"),
    menu: { group: "knowledge", label: menuWords.intents, icon: "tree", when: hasAllCollections },
  },
  {
    path: "/tasks",
    role: "editor",
    screen: () => import("./tasks/list.js"),
    menu: { group: "system", label: menuWords.tasks, icon: "list" },
  },
  { path: "/tasks/:id", role: "editor", screen: () => import("./tasks/task.js") },
];
