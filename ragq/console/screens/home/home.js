import { pageHeader } from "../../components/page.js";
import { words } from "./words.js";

/** @type {import("../../lib/router.js").Screen} */
export default function home() {
  return pageHeader(words.home);
}
