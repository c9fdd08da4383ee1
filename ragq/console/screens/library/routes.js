import { words } from "./words.js";

/** @type {import("../../lib/router.js").Route[]} */
export const routes = [
  {
    path: "/library",
    role: "reader",
    screen: () => import("./library.js"),
    menu: { group: "main", label: words.library, icon: "library" },
  },
  { path: "/document", role: "reader", screen: () => import("./document.js"), under: "/library" },
  { path: "/trash", role: "editor", screen: () => import("./trash.js"), under: "/library" },
];
