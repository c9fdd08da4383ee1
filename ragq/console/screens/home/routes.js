import { words } from "./words.js";

/** @type {import("../../lib/router.js").Route[]} */
export const routes = [
  {
    path: "/",
    role: "reader",
    screen: () => import("./home.js"),
    menu: { group: "main", label: words.home, icon: "home" },
  },
];
