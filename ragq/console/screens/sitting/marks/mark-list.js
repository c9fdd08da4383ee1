// Answers to mark, which can be worked through from the keyboard alone.
import { badge } from "../../../components/badge.js";
import { button } from "../../../components/buttons.js";
import { field } from "../../../components/fields.js";
import { filterSelect } from "../../../components/filters.js";
import { form } from "../../../components/form.js";
import { pager } from "../../../components/pager.js";
import { notice } from "../../../components/states.js";
import { fill, h } from "../../../lib/dom.js";
import { common } from "../../../lib/words.js";
import { givenText } from "../questions/answers.js";
import { outOf } from "../standing.js";
import { terms } from "../words.js";
import { verdictList } from "./verdicts.js";
import { markWords, words } from "./words.js";

/** @import { Choice } from "../../../components/fields.js" */
/** @import { Values } from "../../../components/form.js" */
/** @import { Tone } from "../../../components/states.js" */
/** @import { Child } from "../../../lib/dom.js" */
/** @import { Visit } from "../../../lib/router.js" */
/** @import { Answer, Mark } from "../shapes.js" */

/** @typedef {{score: number, comment: string}} Change */
/**
 * @typedef {object} AnswerToMark
 * @property {string} id What its unsaved mark is kept under.
 * @property {string} who
 * @property {Child} detail Shown beside `who`.
 * @property {Child} [question] Shown above the answer, where the list has several questions.
 * @property {Answer} answer
 * @property {Mark} mark
 * @property {(change: Change) => Promise<Mark>} save
 */

/** @type {Record<Mark["grading_status"], Tone>} */
const TONES = { success: "plain", needs_review: "warn", failed: "bad", pending: "info" };

/**
 * Show a page of answers, with its pager.
 * @param {Visit} visit
 * @param {AnswerToMark[]} answers
 * @param {number} total
 * @param {boolean} areWaiting Such an answer leaves its list once it is marked.
 */
export function markList(visit, answers, total, areWaiting) {
  let hasSaved = false;

  /** @param {AnswerToMark} item */
  const notingSaves = (item) => ({
    ...item,
    save: (/** @type {Change} */ change) => {
      hasSaved = true;
      return item.save(change);
    },
  });

  /**
   * Move from one score's box to another, and say whether there was one to move to.
   * @param {HTMLInputElement} from
   * @param {number} step
   */
  function move(from, step) {
    const boxes = [...list.querySelectorAll("input")].filter(({ name }) => name === "score");
    const next = boxes[boxes.indexOf(from) + step];
    next?.closest(".card")?.scrollIntoView({ block: "nearest" });
    next?.focus();
    return next !== undefined;
  }

  // After the last answer, loading the list again brings the next ones that wait.
  const onSaved = (/** @type {HTMLInputElement} */ box) =>
    move(box, 1) || (areWaiting && visit.reload());
  const cards = answers.map((each) => markCard(notingSaves(each), move, onSaved));
  const list = h(".stack", shortcuts(), cards);
  return [list, pager(visit, total, undefined, () => areWaiting && hasSaved)];
}

/**
 * Put the keyboard's focus in the first mark's box, or on the way onward if there is none.
 * @param {HTMLElement} region
 */
export function focusFirstMark(region) {
  const first = region.querySelector("[name=score], .state a");
  // On a touch screen this would open the keyboard over the answer.
  if (first instanceof HTMLElement && !matchMedia("(pointer: coarse)").matches) first.focus();
}

/**
 * Make the filter that chooses between the answers that wait and all of them.
 * @param {Visit} visit
 * @param {"waiting" | "all"} usual
 */
export function waitingFilter(visit, usual) {
  /** @type {Choice[]} */
  const choices = [
    [usual === "waiting" ? "" : "waiting", words.waiting],
    [usual === "all" ? "" : "all", words.allAnswers],
  ];
  return filterSelect(visit, words.show, "show", choices);
}

/**
 * @param {AnswerToMark} item
 * @param {(from: HTMLInputElement, step: number) => void} move
 * @param {(from: HTMLInputElement) => void} onSaved
 */
function markCard({ id, who, detail, question, answer, mark, save }, move, onSaved) {
  const status = h(".row", statusOf(mark));
  const reason = mark.reason ? notice("warn", mark.reason) : null;

  /** @param {Values} values */
  async function onSubmit(values) {
    const saved = await save({ score: Number(score.value), comment: values.text("comment") });
    fill(status, statusOf(saved));
    reason?.remove();
    // The trainer may have moved on while this was being saved.
    if (marking.contains(document.activeElement) || document.activeElement === document.body) {
      onSaved(score);
    }
  }

  function giveFullMarks() {
    score.value = String(mark.max_score);
    marking.requestSubmit();
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    /** @type {Record<string, () => void>} By the key's place, so that any input method will do. */
    const actions = {
      KeyJ: () => move(score, 1),
      KeyK: () => move(score, -1),
      KeyF: giveFullMarks,
    };
    const action = actions[event.code];
    // A key that is held down must not mark answers that nobody has read.
    if (event.repeat && (event.key === "Enter" || action === giveFullMarks)) {
      return event.preventDefault();
    }
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }

  const limits = { min: 0, max: mark.max_score, step: "any", required: true };
  /** @type {HTMLInputElement} */
  const score = h("input", {
    name: "score",
    type: "number",
    value: mark.score,
    ...limits,
    onkeydown,
    onfocus: () => score.select(),
  });
  const comment = h("input", {
    name: "comment",
    value: mark.history?.at(-1)?.comment,
    maxLength: 2000,
    autocomplete: "off",
  });
  const buttons = h(
    ".row",
    button(words.full, giveFullMarks),
    h("button.button.plain", { type: "submit" }, common.save),
  );
  const marking = form(
    { onSubmit, draft: `mark ${id}` },
    h(
      ".mark-fields",
      field(terms.markOutOf({ most: mark.max_score }), score),
      field(terms.comment, comment),
      buttons,
    ),
  );
  return h(
    "section.card.question.mark-card",
    h(".question-top", h(".question-title", h("h2", who), h("small", detail)), status),
    question,
    givenText(answer),
    verdictList(mark.details.scoring_breakdown ?? []),
    reason,
    !mark.details.void && marking,
  );
}

/** @param {Mark} mark */
function statusOf(mark) {
  if (mark.details.void) return badge(terms.void, "warn");
  const label = mark.history
    ? badge(words.setByTrainer, "good")
    : badge(markWords[mark.grading_status], TONES[mark.grading_status]);
  return [h("strong", outOf(mark)), label];
}

function shortcuts() {
  const keys = { Enter: words.keySave, F: words.keyFull, J: words.keyNext, K: words.keyPrevious };
  return h(
    "p.shortcuts",
    Object.entries(keys).map(([key, meaning]) => h("small", h("kbd", key), " ", meaning)),
  );
}
