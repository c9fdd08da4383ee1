import { button, submitButton } from "../../../components/buttons.js";
import { confirmed } from "../../../components/dialog.js";
import { form } from "../../../components/form.js";
import { card } from "../../../components/page.js";
import { toast } from "../../../components/toast.js";
import { post, put, remove, withQuery } from "../../../lib/api.js";
import { h } from "../../../lib/dom.js";
import { href } from "../../../lib/router.js";
import { common } from "../../../lib/words.js";
import { audienceFields, audienceIn } from "./audience.js";
import { assignmentHeader, loadAssignment, pathOf } from "./header.js";
import { inLocalTime, ruleFields, rulesIn } from "./rule-fields.js";
import { words } from "./words.js";

/** @import { Values } from "../../../components/form.js" */
/** @import { Screen } from "../../../lib/router.js" */

const LIMITS = /** @type {const} */ (["opens_at", "closes_at", "minutes"]);

/** @type {Screen} */
export default async function settings(visit) {
  const assignment = await loadAssignment(visit);
  const path = pathOf(assignment);
  const { title } = assignment;

  /** @param {Values} values */
  async function onSubmit(values) {
    const rules = rulesIn(values);
    const clear = LIMITS.filter((name) => rules[name] === null);
    for (const name of /** @type {const} */ (["opens_at", "closes_at"])) {
      // Its box has no seconds, so sending it back unchanged would move it.
      if (values.text(name) === inLocalTime(assignment[name])) rules[name] = null;
    }
    await put(path, { ...audienceIn(values), ...rules, clear });
    toast(common.saved);
    visit.reload();
  }

  async function closeNow() {
    const isSure = await confirmed({
      title: words.closeTitle({ title }),
      message: words.closeHint,
      action: words.closeNow,
    });
    if (!isSure) return;
    await post(`${path}/close`);
    visit.reload();
  }

  async function deleteAssignment() {
    const count = (await loadAssignment(visit)).progress?.handed_in ?? 0;
    const isSure = await confirmed({
      title: words.deleteTitle({ title }),
      message: words.deleteHint({ count }),
      action: common.delete,
    });
    if (!isSure) return;
    await remove(withQuery(path, { force: true }));
    visit.go(href("/assignments"), { replace: true });
  }

  // A draft belongs to the settings that it was typed over. An older one could reopen the exam.
  const draftName = `settings ${assignment.assignment_id} ${assignment.closes_at}`;
  const fields = ruleFields(assignment, await audienceFields(assignment));
  const ending = h(
    ".row",
    assignment.state !== "closed" && button(words.closeNow, closeNow, { icon: "stop" }),
    button(words.delete, deleteAssignment, { icon: "trash" }),
  );
  return [
    assignmentHeader(visit, assignment, "/settings"),
    h(
      ".stack.reading-width",
      form({ onSubmit, draft: draftName }, fields, h(".row", submitButton(common.save))),
      card(words.ending, ending),
    ),
  ];
}
