// One question and its answer, with the passages below that.
import { button, copyButton, iconButton } from "../../components/buttons.js";
import { prose } from "../../components/prose.js";
import { notice } from "../../components/states.js";
import { toast } from "../../components/toast.js";
import { post } from "../../lib/api.js";
import { h, refill } from "../../lib/dom.js";
import { can } from "../../lib/session.js";
import { lastStep } from "../library/paths.js";
import { placesOf } from "./scope.js";
import { openSource, sourceCards, sourceName } from "./sources.js";
import { openTrace } from "./trace.js";
import { words } from "./words.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Turn } from "./conversation.js" */
/** @typedef {((question: string) => unknown) | null} AskAgain Null in someone else's conversation. */

/**
 * @param {Turn} turn It is read again at each `update`.
 * @param {AskAgain} askAgain
 */
export function turnView(turn, askAgain) {
  const thought = h("blockquote.text.quiet");
  const thinking = h("details", h("summary.quiet", words.thinking), thought);
  const answer = part(
    () => `${turn.stage} ${turn.html}`,
    () => (turn.html ? answerText(turn) : turn.stage && waiting(turn)),
  );
  answer.node.classList.add("answer");
  answer.node.ariaLive = "polite";
  const ending = part(
    () => turn.stage,
    () => !turn.stage && [remarks(turn, askAgain), actions(turn, askAgain !== null)],
  );
  const sources = part(
    () => shownSources(turn),
    () => sourceCards(shownSources(turn)),
  );

  function update() {
    thinking.hidden = !turn.thought;
    thought.textContent = turn.thought ?? "";
    // Screen readers wait for the whole answer, and do not start again at each piece.
    answer.node.ariaBusy = String(Boolean(turn.stage));
    for (const each of [answer, ending, sources]) each.update();
  }

  update();
  const parts = [thinking, answer.node, ending.node, sources.node];
  return { node: h("article.turn.stack", questionBubble(turn), parts), update };
}

/** @param {Turn} turn */
export function isAwaitingSummary(turn) {
  return Boolean(turn.summaryTaskId && turn.notice);
}

/**
 * Make a part that is drawn anew only when its key has changed, so that a click on it is not lost.
 * @param {() => unknown} key
 * @param {() => Child} draw
 */
function part(key, draw) {
  const node = h(".stack.tight");
  /** @type {unknown} */
  let drawnKey = Symbol("not drawn yet");
  const update = () => {
    if (key() !== drawnKey) refill(node, draw());
    drawnKey = key();
  };
  return { node, update };
}

/** @param {Turn} turn */
function shownSources(turn) {
  return turn.messageStatus === "NORMAL" ? turn.sources : turn.evidence;
}

/** @param {Turn} turn */
function questionBubble(turn) {
  const places = placesOf(turn.scope).map(lastStep).join(", ");
  return h(".asked", h("p.text", turn.question), places && h("small", words.askedIn({ places })));
}

/** @param {Turn} turn */
function waiting(turn) {
  const doing = turn.stage === "searching" ? words.searching : words.reading;
  return h(".row.quiet", h(".spinner"), doing);
}

/** @param {Turn} turn */
function answerText(turn) {
  const node = prose(turn.html);
  for (const citation of node.querySelectorAll("button")) {
    const number = Number(citation.dataset.source);
    const source = [...turn.sources, ...turn.evidence].find(({ index }) => index === number);
    if (!source) continue;
    citation.title = citation.ariaLabel = words.source({ number, name: source.docName });
    citation.addEventListener("click", () => openSource(source));
  }
  return node;
}

/**
 * @param {Turn} turn
 * @param {AskAgain} askAgain
 */
function remarks(turn, askAgain) {
  if (turn.messageStatus !== "NORMAL") {
    const again =
      askAgain && button(words.askAgain, () => askAgain(turn.question), { small: true });
    const reason = h("span.grow", turn.error ?? words.stopped);
    return h(".stack.tight", notice(turn.error ? "bad" : "plain", reason), h(".row", again));
  }
  // A refusal's notice can be the answer itself.
  if (!turn.notice || turn.notice === turn.answer) return null;
  if (isAwaitingSummary(turn)) return notice("info", words.summaryComing);
  if (turn.noticeReason !== "no_model_notice") return notice("warn", turn.notice);
  return h("details.remark", h("summary", words.quoted), h("p.text", turn.notice));
}

/**
 * @param {Turn} turn
 * @param {boolean} mayVote
 */
function actions(turn, mayVote) {
  const { messageId } = turn;
  if (!messageId || !turn.answer) return null;
  const cited = turn.sources.map((source) => `[${source.index}] ${sourceName(source)}`);
  return h(
    ".turn-actions",
    copyButton([turn.answer, cited.join("\n")].join("\n\n").trim()),
    mayVote && voteButtons(turn),
    can("editor") && iconButton("tree", words.trace, () => openTrace(messageId), { small: true }),
  );
}

/** @param {Turn} turn */
function voteButtons(turn) {
  const up = iconButton("thumbUp", words.helpful, () => vote(1), { small: true });
  const down = iconButton("thumbDown", words.notHelpful, () => vote(-1), { small: true });

  function showVote() {
    up.ariaPressed = String(turn.vote === 1);
    down.ariaPressed = String(turn.vote === -1);
  }

  /** @param {number} pressed Pressing the same one again takes the vote back. */
  async function vote(pressed) {
    const value = turn.vote === pressed ? 0 : pressed;
    await post(`/conversations/messages/${turn.messageId}/feedback`, { vote: value });
    turn.vote = value;
    showVote();
    if (value === -1) toast(words.passedOn);
  }

  showVote();
  return [up, down];
}
