import { words } from "./words.js";

const screen = () => import("./ask.js");

/** @type {import("../../lib/router.js").Route[]} */
export const routes = [
  { path: "/ask", role: "reader", screen, menu: { group: "main", label: words.ask, icon: "chat" } },
  { path: "/ask/:id", role: "reader", screen },
];
