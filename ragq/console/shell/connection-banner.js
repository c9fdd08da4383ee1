import { icon } from "../components/icon.js";
import { connection, get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { words } from "./words.js";

const RETRY_MS = 3000;

/** Make the strip that says when the service does not answer, and keeps trying until it does. */
export function connectionBanner() {
  const node = h(".offline", { role: "alert" });
  connection.addEventListener("reached", () => node.hasChildNodes() && fill(node));
  connection.addEventListener("unreachable", () => {
    if (!node.hasChildNodes()) fill(node, icon("alert"), words.offline);
  });
  setInterval(() => node.hasChildNodes() && get("/health").catch(() => null), RETRY_MS);
  return node;
}
