// The box in which a question is typed, with the choice of where to look.
import { button, iconButton } from "../../components/buttons.js";
import { form } from "../../components/form.js";
import { fill, h, refill } from "../../lib/dom.js";
import { draft } from "../../lib/drafts.js";
import { hasCode } from "../../lib/errors.js";
import { currentAddress } from "../../lib/router.js";
import { takeHandedOver } from "./handover.js";
import { choosePlaces, placesLabel, placesOf, scopeOf } from "./scope.js";
import { words } from "./words.js";

/** @import { Visit } from "../../lib/router.js" */
/** @import { Conversation } from "./conversation.js" */

const LONGEST_QUESTION = 2000;

/**
 * @param {Visit} visit
 * @param {Conversation} conversation
 */
export function composer(visit, conversation) {
  const kept = () => draft(`ask ${conversation.id}`);
  const start = startingPoint(visit, conversation, kept().read());
  let places = start.places;
  const keep = () => kept().write({ text: input.value, places });
  const input = questionInput(start.text, keep);
  const scopeButton = h(".composer-scope");
  const lastButton = h(".row");
  const deep = toggleButton(words.thinkDeeply);

  function drawScope() {
    const choose = () =>
      choosePlaces(places, (chosen) => {
        places = chosen;
        keep();
        if (!conversation.id) visit.setQuery({ in: places }, { replace: true });
        drawScope();
      });
    const chooser = button("", choose, { small: true, icon: "library" });
    chooser.append(h("span", placesLabel(places)));
    chooser.title = words.scopeTitle;
    refill(scopeButton, chooser);
  }

  /** @param {string} question */
  const ask = (question) =>
    conversation.ask(question, scopeOf(places), deep.ariaPressed === "true");

  async function onSubmit() {
    const typed = input.value;
    if (!typed.trim() || conversation.isAnswering) return;
    const sentDraft = kept();
    await ask(typed.trim());
    sentDraft.clear();
    if (visit.query("in")) visit.setQuery({ in: null }, { replace: true });
    // What was typed while the question was on its way is the start of the next one.
    input.value = input.value.replace(typed, "");
    fitToText(input);
  }

  const send = iconButton("send", words.send, () => node.requestSubmit(), { kind: "primary" });
  const stop = iconButton("stop", words.stop, () => stopAnswer(conversation), { kind: "primary" });
  function drawLastButton() {
    const wanted = conversation.isAnswering ? stop : send;
    if (wanted.parentNode) return;
    if (lastButton.contains(document.activeElement) && !isTouchScreen()) input.focus();
    fill(lastButton, wanted);
  }

  const tools = h(".composer-tools", scopeButton, deep, h(".grow"), lastButton);
  const node = form({ onSubmit }, h(".composer", input, tools));
  conversation.addEventListener("change", drawLastButton, { signal: visit.signal });
  drawScope();
  drawLastButton();
  visit.onShown(() => {
    fitToText(input);
    if (visit.query("draft")) {
      keep();
      visit.setQuery({ draft: null }, { replace: true }); // or a reload would undo any edits
    }
    if (start.isToBeSent) node.requestSubmit();
  });
  return { node, askAgain: (/** @type {string} */ text) => conversation.isAnswering || ask(text) };
}

/**
 * Work out what the box starts with: what another screen sent, or else what was left in it.
 * @param {Visit} visit
 * @param {Conversation} conversation
 * @param {{text: string, places: string[]} | null} left
 */
function startingPoint(visit, conversation, left) {
  const handedOver = takeHandedOver();
  if (handedOver) return { text: handedOver, places: [], isToBeSent: true };
  const linked = currentAddress().query.getAll("in");
  // A new conversation looks everywhere, unless a question for some places is half typed.
  const leftPlaces = conversation.id || left?.text ? left?.places : null;
  const lastPlaces = placesOf(conversation.turns.at(-1)?.scope ?? {});
  return {
    text: visit.query("draft") || (left?.text ?? ""),
    places: linked.length > 0 ? linked : (leftPlaces ?? lastPlaces),
    isToBeSent: false,
  };
}

/**
 * @param {string} value
 * @param {() => void} onInput
 */
function questionInput(value, onInput) {
  const input = h("textarea", {
    value,
    rows: 1,
    maxLength: LONGEST_QUESTION,
    placeholder: words.placeholder,
    "aria-label": words.question,
    enterKeyHint: "send",
    // A phone's keyboard would cover the answer that the user came to read.
    autofocus: !isTouchScreen(),
  });
  input.addEventListener("input", () => {
    fitToText(input);
    onInput();
  });
  input.addEventListener("keydown", (event) => {
    // Enter also ends the typing of a Chinese word. Safari then says so only by this key code.
    const isComposing = event.isComposing || event.keyCode === 229;
    if (event.key !== "Enter" || event.shiftKey || isComposing) return;
    event.preventDefault();
    input.form?.requestSubmit();
  });
  return input;
}

/** @param {HTMLTextAreaElement} input */
function fitToText(input) {
  input.style.height = "auto";
  input.style.height = `${input.scrollHeight}px`;
}

/** @param {string} label */
function toggleButton(label) {
  const flip = () => {
    node.ariaPressed = String(node.ariaPressed !== "true");
  };
  const node = button(label, flip, { kind: "quiet", small: true, icon: "spark" });
  node.ariaPressed = "false";
  return node;
}

/** @param {Conversation} conversation */
async function stopAnswer(conversation) {
  try {
    await conversation.stop();
  } catch (error) {
    if (!hasCode(error, "NOT_FOUND")) throw error; // It had just finished by itself.
  }
}

function isTouchScreen() {
  return matchMedia("(pointer: coarse)").matches;
}
