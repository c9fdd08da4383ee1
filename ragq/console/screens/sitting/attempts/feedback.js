// What a sitter is told of an answer.
import { badge } from "../../../components/badge.js";
import { h } from "../../../lib/dom.js";
import { dateTime } from "../../../lib/format.js";
import { verdictList } from "../marks/verdicts.js";
import { labelled } from "../questions/answers.js";
import { questionTop, sourceLinks } from "../questions/card.js";
import { questionTypes } from "../questions/types.js";
import { dotted, outOf, percentage, standingBadge } from "../standing.js";
import { ruleWords, terms } from "../words.js";
import { words } from "./words.js";

/** @import { Child } from "../../../lib/dom.js" */
/** @import { Answer, Attempt, Feedback, PaperQuestion } from "../shapes.js" */

/**
 * @param {PaperQuestion} question
 * @param {Answer} given
 * @param {Feedback} [feedback] Left out while the key may not be seen.
 */
export function answerWithFeedback(question, given, feedback) {
  const answer = questionTypes[question.question_type].show(question, {
    given,
    key: feedback?.answer,
  });
  if (!feedback) return answer;
  return [
    answer,
    verdictList(feedback.points),
    feedback.comment && labelled(words.comment, feedback.comment),
    feedback.explanation && labelled(terms.explanation, feedback.explanation),
    sourceLinks(feedback.sources),
  ];
}

/** @param {Feedback} feedback */
export function scoreBadge(feedback) {
  const { score, correct } = feedback;
  if (feedback.void) return badge(terms.void, "warn");
  if (score === null) return badge(words.notMarked);
  if (correct === null) return badge(dotted(outOf(feedback), words.provisional), "warn");
  if (correct) return badge(dotted(words.right, outOf(feedback)), "good");
  return score > 0
    ? badge(dotted(words.partlyRight, outOf(feedback)), "warn")
    : badge(dotted(words.wrong, outOf(feedback)), "bad");
}

/**
 * Show each question of an attempt with its answer, and its feedback if that may be seen.
 * @param {Attempt} attempt
 * @param {(question: PaperQuestion, feedback: Feedback) => Child} [actionsFor]
 */
export function answeredQuestions({ questions, answers, feedback: all }, actionsFor) {
  return questions.map((question, index) => {
    const feedback = all?.[question.question_id];
    const beside = feedback && [scoreBadge(feedback), actionsFor?.(question, feedback)];
    return h(
      "section.card.question",
      questionTop(question, terms.questionNumber({ number: index + 1 }), beside),
      h("p.stem.text", question.stem),
      answerWithFeedback(question, answers[question.question_id] ?? null, feedback),
    );
  });
}

/** @param {Attempt} attempt */
export function scoreCard(attempt) {
  const { percent: earned, pass_mark, handed_in_at } = attempt;
  const facts = dotted(
    ruleWords.passMark({ percent: pass_mark }),
    handed_in_at && words.handedIn({ moment: dateTime(handed_in_at) }),
  );
  return h(
    "section.card.stack.tight",
    h(
      ".row",
      earned !== null && [h("strong.total-score", percentage(earned)), h("span", outOf(attempt))],
      standingBadge(attempt),
    ),
    h("p.quiet", facts),
  );
}
