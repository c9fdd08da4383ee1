// How far a sitter has got: a map of the questions, and a bar that is always in view.
import { button } from "../../../components/buttons.js";
import { icon } from "../../../components/icon.js";
import { card } from "../../../components/page.js";
import { fill, h } from "../../../lib/dom.js";
import { dotted } from "../standing.js";
import { terms } from "../words.js";
import { words } from "./words.js";

/** @import { AnswerCard } from "./answer-card.js" */
/** @import { AnswerSaver } from "./saver.js" */

/**
 * @param {AnswerCard[]} cards
 * @param {HTMLElement} countdown
 * @param {() => unknown} handIn
 */
export function paperProgress(cards, countdown, handIn) {
  const tiles = cards.map((each) => ({
    each,
    tile: h("button", { type: "button", onclick: () => goTo(each.node) }, each.place),
  }));
  const overview = card(
    words.progress,
    h(
      ".question-map",
      tiles.map(({ tile }) => tile),
    ),
    button(words.handIn, handIn, { kind: "primary" }),
  );
  overview.classList.add("paper-overview");
  overview.tabIndex = -1;
  const answered = h("button.link", { type: "button", onclick: () => goTo(overview) });
  const saving = h("span.save-state");

  /** @param {AnswerSaver} saver */
  function update(saver) {
    for (const { each, tile } of tiles) {
      tile.classList.toggle("answered", each.isAnswered);
      tile.classList.toggle("flagged", each.isFlagged);
      tile.ariaLabel = dotted(
        terms.questionNumber({ number: each.place }),
        !each.isAnswered && words.notAnswered,
        each.isFlagged && words.flagged,
      );
    }
    fill(
      answered,
      words.answered({
        answered: cards.filter((each) => each.isAnswered).length,
        total: cards.length,
      }),
    );
    fill(saving, saveState(saver));
  }

  return { overview, bar: h(".paper-bar", countdown, answered, saving), update };
}

/** @param {AnswerSaver} saver */
function saveState({ waiting, hasFailed, unsentCount }) {
  if (waiting.size > 0 && hasFailed) {
    return [icon("alert"), h("strong", words.retrying({ count: waiting.size }))];
  }
  if (waiting.size > 0) return words.saving;
  // In practice an answer is not sent until it is checked.
  return unsentCount > 0 ? words.unchecked({ count: unsentCount }) : [icon("done"), words.saved];
}

/** @param {HTMLElement} node */
function goTo(node) {
  node.scrollIntoView();
  node.focus({ preventScroll: true });
}
