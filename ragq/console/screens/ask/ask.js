// The chat: a conversation, with the history beside it and the question box below it.
import { iconButton, linkButton } from "../../components/buttons.js";
import { confirmed, formDialog, openDialog } from "../../components/dialog.js";
import { field } from "../../components/fields.js";
import { empty, notice } from "../../components/states.js";
import { put, remove } from "../../lib/api.js";
import { fill, h, refill } from "../../lib/dom.js";
import { href } from "../../lib/router.js";
import { common } from "../../lib/words.js";
import { composer } from "./composer.js";
import { Conversation } from "./conversation.js";
import { historyList } from "./history.js";
import { threadView } from "./thread.js";
import { words } from "./words.js";

/** @import { Visit } from "../../lib/router.js" */

/** @type {import("../../lib/router.js").Screen} */
export default async function ask(visit) {
  const conversation = await Conversation.open(visit.part("id"));
  const history = await historyList(visit, conversation);
  const side = h("aside.chat-side.stack", { "aria-label": words.history });
  const top = h(".chat-top");

  const drawSide = () => fill(side, newConversationLink(), history);
  const showHistory = () => openDialog(words.history, history).addEventListener("close", drawSide);
  const drawTop = () => refill(top, heading(visit, conversation, showHistory));
  const onStored = () => {
    visit.setPath(`/ask/${encodeURIComponent(conversation.id)}`);
    drawTop();
  };
  conversation.addEventListener("stored", onStored, { signal: visit.signal });
  drawSide();
  drawTop();

  const box = composer(visit, conversation);
  const thread = threadView(visit, conversation, conversation.isOwn ? box.askAgain : null);
  const welcome = empty("chat", words.welcome, words.welcomeHint);
  const bottom = conversation.isOwn ? box.node : notice("info", words.someoneElses);
  return h(".chat", side, h(".chat-main", top, thread, welcome, h(".chat-bottom", bottom)));
}

function newConversationLink() {
  return linkButton(words.newConversation, href("/ask"), { icon: "add" });
}

/**
 * @param {Visit} visit
 * @param {Conversation} conversation
 * @param {() => void} showHistory
 */
function heading(visit, conversation, showHistory) {
  const isStored = conversation.id !== "";
  const title = conversation.title || words.newConversation;
  return [
    h("h1.grow", { title }, title),
    isStored && conversation.isOwn && iconButton("edit", words.rename, () => rename(conversation)),
    isStored && iconButton("trash", common.delete, () => deleteConversation(visit, conversation)),
    h(
      ".chat-narrow-only",
      iconButton("clock", words.history, showHistory),
      isStored && iconButton("add", words.newConversation, () => visit.go(href("/ask"))),
    ),
  ];
}

/** @param {Conversation} conversation */
function rename(conversation) {
  const value = conversation.title.slice(0, 200);
  const input = h("input", { name: "title", value, required: true, maxLength: 200 });
  const onSubmit = async () => {
    await put(conversation.address, { title: input.value });
    conversation.title = input.value.trim();
    conversation.dispatchEvent(new Event("stored"));
  };
  formDialog({ title: words.rename, action: common.save, onSubmit }, field(words.title, input));
  input.select();
}

/**
 * @param {Visit} visit
 * @param {Conversation} conversation
 */
async function deleteConversation(visit, conversation) {
  const message = words.deleteMessage({ title: conversation.title });
  if (!(await confirmed({ title: words.deleteTitle, message, action: common.delete }))) return;
  await remove(conversation.address);
  visit.go(href("/ask"), { replace: true });
}
