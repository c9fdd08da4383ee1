// Sitting an exam. The paper is not a form, so Enter never hands it in.
import { confirmed } from "../../../components/dialog.js";
import { pageHeader } from "../../../components/page.js";
import { toast } from "../../../components/toast.js";
import { get } from "../../../lib/api.js";
import { fill, h } from "../../../lib/dom.js";
import { hasCode, Problem } from "../../../lib/errors.js";
import { href } from "../../../lib/router.js";
import { session } from "../../../lib/session.js";
import { AnswerCard } from "./answer-card.js";
import { Countdown } from "./clock.js";
import { paperProgress } from "./progress.js";
import { AnswerSaver, PATIENCE_MS, unsentAnswers } from "./saver.js";
import { words } from "./words.js";

/** @import { Screen, Visit } from "../../../lib/router.js" */
/** @import { Answer, Attempt } from "../shapes.js" */
/** @import { Saved } from "./saver.js" */

const TICK_MS = 1000;
/** How often what is being typed is sent, and a failed save is tried again. */
const SAVE_SECONDS = 2;
/** How often the server is asked for the time when there is nothing to save. */
const CHECK_SECONDS = 20;
/** From here on every change is sent at once, and practice answers no longer wait for Check. */
const LAST_SECONDS = 5;

/** @type {Screen} */
export default async function paper(visit) {
  /** @type {Attempt} */
  const attempt = await get(`/attempts/${visit.part("attempt")}`, {}, { signal: visit.signal });
  const maySit = attempt.status === "open" && attempt.username === session.me?.username;
  return maySit ? new Sitting(visit, attempt).draw() : showResult(visit);
}

/** @param {Visit} visit */
function showResult(visit) {
  visit.go(href(`/my-exams/${visit.part("attempt")}`), { replace: true });
  return null;
}

/** One stay on an open attempt: its questions, their saving, and the clock. */
class Sitting {
  #countdown = new Countdown();
  #questionList = h("fieldset.stack");
  #secondsSinceSending = 0;
  #visit;
  #attempt;
  #saver;
  #cards;
  #progress;

  /**
   * @param {Visit} visit
   * @param {Attempt} attempt
   */
  constructor(visit, attempt) {
    this.#visit = visit;
    this.#attempt = attempt;
    this.#saver = new AnswerSaver(attempt.attempt_id, {
      onChange: () => this.#showProgress(),
      onSaved: (saved) => this.#noteSaved(saved),
      onRefused: () => visit.reload(),
    });
    const answers = { ...attempt.answers, ...stillToSend(attempt) };
    this.#cards = attempt.questions.map(
      (question, index) =>
        new AnswerCard(attempt, question, index + 1, answers[question.question_id] ?? null, {
          onAnswer: (answer) => this.#noteAnswer(question.question_id, answer),
          onCheck: () => this.#sendNow([question.question_id]),
          onFlag: () => this.#showProgress(),
        }),
    );
    this.#progress = paperProgress(this.#cards, this.#countdown.node, () => this.#handIn());
  }

  draw() {
    const { title, practice, seconds_left } = this.#attempt;
    this.#countdown.set(seconds_left);
    this.#saver.release(practice ? [] : undefined);
    this.#listen();
    fill(
      this.#questionList,
      this.#cards.map((each) => each.node),
    );
    return [
      pageHeader(title, { hint: practice ? words.practiceHint : words.savedHint }),
      h(".paper", this.#questionList, this.#progress.overview),
      this.#progress.bar,
    ];
  }

  #listen() {
    const { signal } = this.#visit;
    const sendWaiting = () => this.#saver.waiting.size > 0 && this.#saver.send();
    const ticking = setInterval(() => this.#tick(), TICK_MS);
    this.#questionList.addEventListener("change", sendWaiting);
    document.addEventListener("visibilitychange", () => this.#saver.send(), { signal });
    addEventListener("online", sendWaiting, { signal });
    addEventListener(
      "beforeunload",
      (event) => this.#saver.waiting.size > 0 && event.preventDefault(),
      { signal },
    );
    signal.addEventListener("abort", async () => {
      clearInterval(ticking);
      await sendWaiting();
      if (this.#saver.waiting.size > 0) toast(words.leftUnsaved, { tone: "bad" });
    });
  }

  #tick() {
    this.#countdown.draw();
    const { secondsLeft } = this.#countdown;
    this.#questionList.disabled = secondsLeft === 0;
    this.#secondsSinceSending += 1;
    if (this.#saver.isSending) return;
    if (secondsLeft <= LAST_SECONDS) this.#saver.release();
    const pause = this.#saver.waiting.size > 0 || secondsLeft === 0 ? SAVE_SECONDS : CHECK_SECONDS;
    if (this.#secondsSinceSending < pause) return;
    this.#secondsSinceSending = 0;
    if (secondsLeft === 0) this.#askWhetherEnded();
    else this.#saver.send();
  }

  /** Only the server ends an attempt, since the trainer may have given more time. */
  async #askWhetherEnded() {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    /** @type {Attempt | null} */
    const attempt = await get(`/attempts/${this.#attempt.attempt_id}`, {}, { signal }).catch(
      () => null,
    );
    if (attempt?.status === "open") this.#countdown.set(attempt.seconds_left);
    else if (attempt) this.#end();
  }

  /**
   * @param {string} questionId
   * @param {Answer} answer
   */
  #noteAnswer(questionId, answer) {
    this.#saver.keep(questionId, answer);
    if (this.#countdown.secondsLeft <= LAST_SECONDS) this.#sendNow([questionId]);
    else this.#saver.release(this.#attempt.practice ? [] : [questionId]);
  }

  /** @param {string[]} questionIds */
  #sendNow(questionIds) {
    this.#saver.release(questionIds);
    return this.#saver.send();
  }

  /** @param {Saved} saved */
  #noteSaved({ seconds_left, feedback = {} }) {
    this.#countdown.set(seconds_left);
    for (const each of this.#cards) each.showFeedback(feedback[each.questionId]);
  }

  #showProgress() {
    const { waiting, hasFailed } = this.#saver;
    for (const each of this.#cards) each.showUnsaved(hasFailed && waiting.has(each.questionId));
    this.#progress.update(this.#saver);
  }

  async #handIn() {
    const numbers = this.#cards.filter((each) => !each.isAnswered).map((each) => each.place);
    const state = numbers.length
      ? words.unanswered({ count: numbers.length, numbers: numbers.join(", ") })
      : words.allAnswered;
    const message = `${state}\n${words.handInHint}`;
    const isSure = await confirmed({
      title: words.handInNow,
      message,
      action: words.handIn,
      danger: false,
    });
    if (!isSure) return;
    try {
      await this.#saver.handIn();
    } catch (error) {
      throw hasCode(error, "UNREACHABLE") ? new Problem(words.handInOffline) : error;
    }
    this.#end();
  }

  #end() {
    this.#saver.waiting.clear();
    showResult(this.#visit);
  }
}

/**
 * Give the answers that an earlier stay left on this device. A checked practice answer is final.
 * @param {Attempt} attempt
 */
function stillToSend({ attempt_id, feedback = {} }) {
  const unsent = unsentAnswers(attempt_id);
  unsent.write(
    Object.fromEntries(Object.entries(unsent.read()).filter(([id]) => !(id in feedback))),
  );
  return unsent.read();
}
