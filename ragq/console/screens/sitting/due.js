import { linkButton } from "../../components/buttons.js";
import { card } from "../../components/page.js";
import { get } from "../../lib/api.js";
import { href } from "../../lib/router.js";
import { isPerson } from "../../lib/session.js";
import { ownExam } from "./attempts/own-exam.js";
import { menuWords } from "./menu-words.js";
import { terms } from "./words.js";

/** @import { Visit } from "../../lib/router.js" */
/** @import { Assignment } from "./shapes.js" */

const MOST_SHOWN = 5;

/**
 * Make the home page's card of the exams that the user has yet to sit or pass, or null if none.
 * @param {Visit} visit
 */
export async function dueExams(visit) {
  if (!isPerson()) return null;
  /** @type {{assignments: Assignment[]}} */
  const { assignments } = await get("/assignments", { own: true, state: "open" });
  const due = assignments.filter(isDue).slice(0, MOST_SHOWN);
  if (due.length === 0) return null;
  const actions = linkButton(menuWords.myExams, href("/my-exams"), { kind: "quiet", small: true });
  return card(
    { title: terms.due, actions },
    due.map((assignment) => ownExam(visit, assignment, "h3")),
  );
}

/** @param {Assignment} assignment */
function isDue({ own }) {
  if (!own) return false;
  const isUnpassed = own.status === "not_started" || own.passed === false;
  return own.status === "open" || (isUnpassed && own.attempts_left > 0);
}
