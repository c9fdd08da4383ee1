// A sitter's own result.
import { linkButton } from "../../../components/buttons.js";
import { live } from "../../../components/live.js";
import { card, pageHeader } from "../../../components/page.js";
import { notice } from "../../../components/states.js";
import { get } from "../../../lib/api.js";
import { h } from "../../../lib/dom.js";
import { href } from "../../../lib/router.js";
import { menuWords } from "../menu-words.js";
import { sourceLink } from "../questions/card.js";
import { answeredQuestions, scoreCard } from "./feedback.js";
import { differing, unsentAnswers } from "./saver.js";
import { words } from "./words.js";

/** @import { Screen } from "../../../lib/router.js" */
/** @import { Assignment, Attempt, Source } from "../shapes.js" */

const REFRESH_MS = 2000;
const WHEN_KEYS_SHOW = {
  never: words.keysNever,
  after_close: words.keysAfterClose,
  after_hand_in: words.keysAfterHandIn,
};

/** @type {Screen} */
export default function result(visit) {
  /** @returns {Promise<{attempt: Attempt, assignment: Assignment}>} */
  async function load() {
    const attempt = await get(`/attempts/${visit.part("attempt")}`);
    return { attempt, assignment: await get(`/assignments/${attempt.assignment_id}`) };
  }

  /** @param {{attempt: Attempt, assignment: Assignment}} loaded */
  function draw({ attempt, assignment }) {
    const { status, feedback, to_reread = [] } = attempt;
    const isOpen = status === "open";
    const lost = isOpen ? 0 : lostAnswerCount(attempt);
    const actions =
      isOpen &&
      assignment.own?.attempt_ids.includes(attempt.attempt_id) &&
      linkButton(words.continue, href(`/my-exams/${attempt.attempt_id}/paper`), {
        kind: "primary",
      });
    return [
      pageHeader(attempt.title, {
        back: { label: menuWords.myExams, href: href("/my-exams") },
        actions,
      }),
      scoreCard(attempt),
      ranOutOfTime(attempt) && notice("info", words.ranOut),
      lost > 0 && notice("warn", words.lost({ count: lost })),
      (status === "marking" || status === "review") && notice("info", words[status]),
      !feedback && notice("plain", WHEN_KEYS_SHOW[assignment.show_keys]),
      to_reread.length > 0 && card(words.reread, to_reread.map(passage)),
      answeredQuestions(attempt),
    ];
  }

  return live(visit, load, (loaded) => h(".stack.reading-width", draw(loaded)), {
    every: REFRESH_MS,
    while: ({ attempt }) => attempt.status === "marking",
  });
}

/** @param {Attempt} attempt */
function ranOutOfTime({ ends_at, handed_in_at }) {
  return ends_at !== null && ends_at === handed_in_at;
}

/**
 * Count the answers that were given on this device and never reached the server.
 * @param {Attempt} attempt
 */
function lostAnswerCount({ attempt_id, answers }) {
  const unsent = differing(unsentAnswers(attempt_id).read(), answers);
  return Object.values(unsent).filter((answer) => answer !== null).length;
}

/** @param {Source} source */
function passage(source) {
  return h("blockquote", h("p.text", source.snippet), sourceLink(source));
}
