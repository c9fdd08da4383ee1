// A conversation's turns, kept up to date as an answer arrives.
import { fill, h } from "../../lib/dom.js";
import { isAwaitingSummary, turnView } from "./turn.js";

const SUMMARY_POLL_MS = 5000;

/**
 * @param {import("../../lib/router.js").Visit} visit
 * @param {import("./conversation.js").Conversation} conversation
 * @param {import("./turn.js").AskAgain} askAgain
 */
export function threadView(visit, conversation, askAgain) {
  const viewsOfTurns = () => conversation.turns.map((turn) => turnView(turn, askAgain));
  let views = viewsOfTurns();
  const nodes = () => views.map((view) => view.node);
  const node = h(".thread", nodes());
  // The question goes to the top and stays there, so that a growing answer is read from its start.
  const showLastTurn = () => views.at(-1)?.node.scrollIntoView({ block: "start" });

  function update() {
    const added = conversation.turns[views.length];
    if (!added) return views.at(-1)?.update();
    const view = turnView(added, askAgain);
    views.push(view);
    node.append(view.node);
    showLastTurn();
  }

  async function lookForSummaries() {
    const awaited = () => conversation.turns.filter(isAwaitingSummary).length;
    const before = awaited();
    if (before === 0 || conversation.isAnswering) return;
    await conversation.load().catch(() => null); // The next look may fare better.
    if (awaited() === before) return;
    views = viewsOfTurns();
    fill(node, nodes());
  }

  conversation.addEventListener("change", update, { signal: visit.signal });
  visit.every(SUMMARY_POLL_MS, lookForSummaries);
  visit.onShown(showLastTurn);
  return node;
}
