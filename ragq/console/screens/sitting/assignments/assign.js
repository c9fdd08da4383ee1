import { button, submitButton } from "../../../components/buttons.js";
import { openDialog } from "../../../components/dialog.js";
import { checkbox, field } from "../../../components/fields.js";
import { form } from "../../../components/form.js";
import { pageHeader } from "../../../components/page.js";
import { notice } from "../../../components/states.js";
import { toast } from "../../../components/toast.js";
import { get, post } from "../../../lib/api.js";
import { h } from "../../../lib/dom.js";
import { draft } from "../../../lib/drafts.js";
import { hasReason, Problem } from "../../../lib/errors.js";
import { href } from "../../../lib/router.js";
import { audienceFields, audienceIn } from "./audience.js";
import { pathOf } from "./header.js";
import { ruleFields, rulesIn } from "./rule-fields.js";
import { words } from "./words.js";

/** @import { Values } from "../../../components/form.js" */
/** @import { Child } from "../../../lib/dom.js" */
/** @import { Screen } from "../../../lib/router.js" */
/** @import { Exam } from "../shapes.js" */
/** @import { Rules } from "./rule-fields.js" */

/** @type {Omit<Rules, "title">} */
const USUAL_RULES = {
  opens_at: null,
  closes_at: null,
  minutes: null,
  attempts: 1,
  pass_mark: 60,
  show_keys: "after_close",
};

/** @type {Screen} */
export default async function assign(visit) {
  const examId = visit.part("id");
  const keptPeople = draft(`people for ${examId}`);
  /** @type {[Exam, Child]} */
  const [exam, audience] = await Promise.all([
    get(`/exams/${examId}`),
    audienceFields({ people: keptPeople.read() ?? [] }, keptPeople.write),
  ]);

  /** @param {Values} values */
  async function onSubmit(values) {
    const assignment = await post("/assignments", {
      exam_id: examId,
      ...audienceIn(values),
      ...rulesIn(values),
      draw: values.number("draw"),
      shuffle: values.isChecked("shuffle"),
      practice: values.isChecked("practice"),
    }).catch((error) => {
      throw hasReason(error, "closes_in_the_past") ? new Problem(words.closesInThePast) : error;
    });
    keptPeople.clear();
    const leave = () => visit.go(href(pathOf(assignment)), { replace: true });
    toast(words.assigned);
    if (assignment.warnings.length === 0) return leave();
    const understood = h(
      ".row.end",
      button(words.understood, () => dialog.close(), { kind: "primary" }),
    );
    const dialog = openDialog(words.keysShared, [
      notice("warn", assignment.warnings.join("\n")),
      understood,
    ]);
    dialog.addEventListener("close", leave);
  }

  const fixedAfterwards = h(
    ".columns",
    field(
      words.draw,
      h("input", { type: "number", name: "draw", min: 1, max: exam.total }),
      words.drawHint({ count: exam.total }),
    ),
    h(
      "div",
      checkbox(words.shuffle, { name: "shuffle", checked: true }),
      checkbox(words.practice, { name: "practice" }),
    ),
  );
  const fields = ruleFields({ ...USUAL_RULES, title: exam.title }, audience, fixedAfterwards);
  return [
    pageHeader(words.assign, {
      hint: words.assignHint,
      back: { label: exam.title, href: href(`/exams/${examId}`) },
    }),
    h(
      ".reading-width",
      form({ onSubmit, draft: `assign ${examId}` }, fields, h(".row", submitButton(words.assign))),
    ),
  ];
}
