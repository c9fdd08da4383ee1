// How a written answer fared on each scoring point.
import { badge } from "../../../components/badge.js";
import { h } from "../../../lib/dom.js";
import { dotted } from "../standing.js";
import { verdictWords, words } from "./words.js";

/** @import { Tone } from "../../../components/states.js" */
/** @import { Verdict } from "../shapes.js" */

/** @type {Record<Verdict["status"], Tone>} */
const TONES = { met: "good", contradicted: "bad", missing: "plain" };

/** @param {Verdict[]} verdicts */
export function verdictList(verdicts) {
  return verdicts.length > 0 && h("ul.verdicts.plain-list", verdicts.map(verdictItem));
}

/** @param {Verdict} verdict */
function verdictItem({ point, status, quote, sure = true, comment }) {
  const label = sure
    ? badge(verdictWords[status], TONES[status])
    : badge(dotted(verdictWords[status], words.unsure), "warn");
  return h(
    "li",
    h("div", label),
    h(
      "div",
      h("p.text", point),
      quote && h("p.text", h("mark", quote)),
      status === "contradicted" && h("small", comment),
    ),
  );
}
