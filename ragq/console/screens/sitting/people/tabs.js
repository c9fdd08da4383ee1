import { tabs } from "../../../components/tabs.js";
import { href } from "../../../lib/router.js";
import { menuWords } from "../menu-words.js";
import { terms } from "../words.js";
import { words } from "./words.js";

/** @param {"people" | "departments"} current */
export function peopleTabs(current) {
  return tabs(terms.sections, [
    { label: menuWords.people, href: href("/people"), isCurrent: current === "people" },
    {
      label: words.departments,
      href: href("/people/departments"),
      isCurrent: current === "departments",
    },
  ]);
}
