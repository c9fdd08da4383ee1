// The questions that got no good answer, in groups that mean the same.
import { badge } from "../../../components/badge.js";
import { button } from "../../../components/buttons.js";
import { confirmed } from "../../../components/dialog.js";
import { live } from "../../../components/live.js";
import { pageHeader, when } from "../../../components/page.js";
import { pager, paging } from "../../../components/pager.js";
import { empty, notice } from "../../../components/states.js";
import { table } from "../../../components/table.js";
import { taskProgress } from "../../../components/task-progress.js";
import { toast } from "../../../components/toast.js";
import { get, remove } from "../../../lib/api.js";
import { fill, h } from "../../../lib/dom.js";
import { number } from "../../../lib/format.js";
import { href } from "../../../lib/router.js";
import { common } from "../../../lib/words.js";
import { documentAddress } from "../../library/paths.js";
import { writeAnswer } from "./answer-dialog.js";
import { words } from "./words.js";

/** @import { Group, Saved } from "./answer-dialog.js" */

/** @type {import("../../../lib/router.js").Screen} */
export default async function groups(visit) {
  const outcome = h("div");

  /** @param {Group} [group] */
  const answer = (group) =>
    writeAnswer(group, async (saved) => {
      const done = () => savedNotice(saved);
      fill(outcome, taskProgress(visit, saved.task_id, { label: words.indexing, done }));
      outcome.scrollIntoView({ block: "nearest" });
      await list.reload();
    });

  /** @param {Group} group */
  async function dismiss({ group_id, questions: [question = ""] }) {
    const message = words.dismissWarning({ question });
    if (!(await confirmed({ title: words.dismissTitle, message, action: words.dismiss }))) return;
    await remove(`/unanswered/${group_id}`).finally(list.reload);
    toast(words.dismissed);
  }

  const actions = (/** @type {Group} */ group) => [
    button(words.answer, () => answer(group), { small: true }),
    button(words.dismiss, () => dismiss(group), { small: true, kind: "quiet" }),
  ];

  /** @returns {Promise<{groups: Group[], total: number}>} */
  const load = () => get("/unanswered", paging(visit));
  const list = await live(visit, load, ({ groups, total }) =>
    total === 0
      ? empty("done", words.none, words.noneHint)
      : [
          table(groups, [
            { label: words.question, kind: "main", cell: wordings },
            { label: words.timesAsked, kind: "number", cell: ({ count }) => number(count) },
            { label: words.outcome, cell: outcomes },
            { label: words.lastAsked, cell: (group) => when(group.last_asked) },
            { label: common.actions, kind: "actions", cell: actions },
          ]),
          pager(visit, total),
        ],
  );

  const write = button(words.write, () => answer(), { kind: "primary", icon: "edit" });
  return [pageHeader(words.title, { hint: words.hint, actions: write }), outcome, list];
}

/** @param {Group} group */
function wordings({ questions: [first, ...others] }) {
  const summary = h("summary", words.otherWordings({ count: others.length }));
  const items = others.map((question) => h("li", question));
  return [
    h("div", first),
    others.length > 0 && h("details.other-wordings", summary, h("ul", items)),
  ];
}

/** @param {Group} group */
function outcomes({ refused, voted_down }) {
  return h(
    ".row",
    refused > 0 && badge(words.refused, "warn"),
    voted_down > 0 && badge(words.votedDown, "bad"),
  );
}

/** @param {Saved} saved */
function savedNotice({ path, question, still_listed }) {
  return notice(
    "good",
    h("p", words.ready),
    still_listed > 0 && h("p", words.stillListed({ count: still_listed })),
    h("a", { href: href("/ask", { draft: question }) }, words.tryIt),
    " · ",
    h("a", { href: documentAddress(path) }, words.openDocument),
  );
}
