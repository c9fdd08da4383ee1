// The home page: a box to ask in and the exams that are due, and for staff the service's state.
import { linkButton, submitButton } from "../../components/buttons.js";
import { form } from "../../components/form.js";
import { live } from "../../components/live.js";
import { card, pageHeader } from "../../components/page.js";
import { empty, notice } from "../../components/states.js";
import { get } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { messageOf } from "../../lib/errors.js";
import { href } from "../../lib/router.js";
import { can, isPerson, session } from "../../lib/session.js";
import { handOver } from "../ask/handover.js";
import { conversationLinks } from "../ask/history.js";
import { words as askWords } from "../ask/words.js";
import { dueExams } from "../sitting/due.js";
import { setupGuide } from "./guide.js";
import { loadReport } from "./health.js";
import { stateCard } from "./state.js";
import { words } from "./words.js";

/** @import { Visit } from "../../lib/router.js" */

const POLL_MS = 3000;
const RECENT_CONVERSATIONS = 4;

/** @type {import("../../lib/router.js").Screen} */
export default async function home(visit) {
  const name = session.me?.name;
  const header = pageHeader(name ? words.hello({ name }) : words.welcome, {
    hint: askWords.welcomeHint,
  });
  // No part's failure keeps the page from opening, since it must be able to say what is wrong.
  const [state, due, recent] = await Promise.all([
    serviceState(visit),
    isPerson() && examsDue(visit),
    recentConversations().catch(() => null),
  ]);
  const parts = can("editor") ? [due, state, recent] : [state, due, recent];
  return h(".home.stack", header, askBox(visit), parts);
}

/** @param {Visit} visit */
function askBox(visit) {
  const input = h("input.grow", {
    name: "question",
    maxLength: 2000,
    autocomplete: "off",
    placeholder: askWords.placeholder,
    "aria-label": askWords.question,
  });
  const onSubmit = () => {
    handOver(input.value.trim());
    visit.go(href("/ask"));
  };
  const box = h(".home-ask", input, submitButton(askWords.ask));
  return form({ onSubmit, draft: "home question" }, box);
}

/** @param {Visit} visit */
async function serviceState(visit) {
  const reload = () => node.reload();
  const guide = setupGuide(visit, reload);

  /** @param {Awaited<ReturnType<typeof loadReport>>} report */
  function draw(report) {
    if (can("editor")) {
      const steps = "health" in report && guide(report);
      return [steps, stateCard(report, steps ? null : reload)];
    }
    const lacksModel = "health" in report && report.health.ollama.status !== "ready";
    return lacksModel && notice("plain", words.onlyQuotes);
  }

  /** @type {import("../../components/live.js").Live} */
  const node = await live(visit, loadReport, draw, { every: POLL_MS });
  return node;
}

/** @param {Visit} visit */
async function examsDue(visit) {
  try {
    const none = !can("editor") && h(".card", empty("exam", words.noneDue, words.noneDueHint));
    return (await dueExams(visit)) ?? none;
  } catch (error) {
    return notice("warn", words.dueUnknown({ reason: messageOf(error) }));
  }
}

async function recentConversations() {
  const query = { limit: RECENT_CONVERSATIONS, mine: true };
  const { conversations } = await get("/conversations", query);
  const actions = linkButton(words.seeAll, href("/ask"), { kind: "quiet", small: true });
  return (
    conversations.length > 0 &&
    card({ title: words.recent, actions }, conversationLinks(conversations))
  );
}
