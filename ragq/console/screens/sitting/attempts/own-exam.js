import { badge } from "../../../components/badge.js";
import { button, linkButton } from "../../../components/buttons.js";
import { confirmed } from "../../../components/dialog.js";
import { post } from "../../../lib/api.js";
import { h } from "../../../lib/dom.js";
import { href } from "../../../lib/router.js";
import { dotted, outOf, rulesOf, standingBadge, stateBadge, windowOf } from "../standing.js";
import { ruleWords, terms } from "../words.js";
import { words } from "./words.js";

/** @import { Visit } from "../../../lib/router.js" */
/** @import { Assignment, Standing } from "../shapes.js" */

/**
 * Show an exam that the user is to sit: its rules, where they stand, and what they can do next.
 * @param {Visit} visit
 * @param {Assignment} assignment
 * @param {"h2" | "h3"} heading
 */
export function ownExam(visit, assignment, heading) {
  const { own, state, title, minutes } = assignment;
  if (!own) return null;

  async function start() {
    const limits = dotted(
      minutes !== null && ruleWords.minutes({ count: minutes }),
      windowOf(assignment),
    );
    const message = `${limits}\n${words.startClock}`;
    const asking = {
      title: words.startNow({ title }),
      message,
      action: words.start,
      danger: false,
    };
    if (limits && !(await confirmed(asking))) return;
    const { attempt_id } = await post(`/assignments/${assignment.assignment_id}/attempts`);
    visit.go(href(`/my-exams/${attempt_id}/paper`));
  }

  const openId = own.status === "open" ? own.attempt_ids.at(-1) : undefined;
  const finished = own.attempt_ids.filter((id) => id !== openId);
  const resultLinks = finished.map((id, index) =>
    linkButton(
      finished.length === 1 ? words.result : terms.attempt({ number: index + 1 }),
      href(`/my-exams/${id}`),
    ),
  );
  const mayStart = !openId && state === "open" && own.attempts_left > 0;
  const isRetry = finished.length > 0;
  const attemptsLeft = mayStart && isRetry && words.attemptsLeft({ count: own.attempts_left });
  const facts = [
    h(".row", h(heading, title), ownBadge(assignment, own), h("strong", outOf(own))),
    h("p.quiet", rulesOf(assignment)),
    h("p.quiet", dotted(windowOf(assignment), attemptsLeft)),
  ];
  const startLabel = isRetry ? words.retry : words.start;
  const actions = [
    resultLinks,
    openId && linkButton(words.continue, href(`/my-exams/${openId}/paper`), { kind: "primary" }),
    mayStart && button(startLabel, start, own.passed ? {} : { kind: "primary" }),
  ];
  return h(".own-exam", h(".stack.tight", facts), h(".row", actions));
}

/**
 * @param {Assignment} assignment
 * @param {Standing} own
 */
function ownBadge(assignment, own) {
  if (own.status !== "not_started") return standingBadge(own);
  return assignment.state === "closed" ? badge(words.missed, "bad") : stateBadge(assignment);
}
