/** @type {import("../../lib/router.js").Route[]} */
export const routes = [
  { path: "/login", role: "reader", screen: () => import("./login.js") },
  { path: "/password", role: "reader", screen: () => import("./password.js") },
];
