// The progress of the uploads, and each file's outcome.
import { badge } from "../../components/badge.js";
import { button, iconButton } from "../../components/buttons.js";
import { notice } from "../../components/states.js";
import { progressBar } from "../../components/task-progress.js";
import { h, refill } from "../../lib/dom.js";
import { common } from "../../lib/words.js";
import { uploader } from "./uploader.js";
import { uploadStateNames, words } from "./words.js";

/** @import { State, Upload } from "./uploader.js" */

const ROWS_AT_A_TIME = 50;
const SMALL = { small: true };
/** @type {Record<State, import("../../components/states.js").Tone>} What needs the user comes first. */
const TONES = {
  exists: "warn",
  failed: "bad",
  sending: "info",
  reading: "info",
  waiting: "plain",
  ready: "good",
  skipped: "plain",
};

/** @param {import("../../lib/router.js").Visit} visit */
export function uploadPanel(visit) {
  const [top, progress, question] = [h(".row"), h("div"), h("div")];
  const rows = h("ul.upload-rows", { tabIndex: 0, "aria-label": words.uploads });
  const node = h("section.card.upload-panel.stack.tight", top, progress, question, rows);
  let mostRows = ROWS_AT_A_TIME;
  let drawnStates = "";

  function showMore() {
    mostRows += ROWS_AT_A_TIME;
    drawRows();
  }

  function drawRows() {
    const order = /** @type {State[]} */ (Object.keys(TONES));
    const sorted = order.flatMap((state) => uploader.inState(state));
    const more = sorted.length > mostRows && h("li", button(words.showMore, showMore, SMALL));
    refill(rows, sorted.slice(0, mostRows).map(uploadRow), more);
  }

  function draw() {
    node.hidden = uploader.uploads.length === 0;
    refill(progress, overallProgress());
    // Bytes move far more often than states do, and a button that is redrawn loses its click.
    const states = uploader.uploads.map(({ state }) => state).join();
    if (states === drawnStates) return;
    drawnStates = states;
    refill(top, heading());
    refill(question, replacingQuestion());
    drawRows();
  }

  uploader.addEventListener("change", draw, { signal: visit.signal });
  draw();
  return node;
}

function heading() {
  const counts = { ready: uploader.inState("ready").length, total: uploader.uploads.length };
  const waiting = uploader.inState("waiting");
  const failed = uploader.inState("failed").filter(({ isWorthRetrying }) => isWorthRetrying);
  const isSettled = uploader.isSettled();
  return [
    h("h2.grow", { "aria-live": "polite" }, isSettled ? words.uploadsEnded(counts) : words.uploads),
    waiting.length > 0 && button(words.cancelRest, () => uploader.skip(waiting), SMALL),
    failed.length > 0 && button(common.tryAgain, () => uploader.retry(failed), SMALL),
    isSettled && iconButton("close", common.close, () => uploader.clear(), SMALL),
  ];
}

/** Sending a file counts for half of its work, and reading it for the other half. */
function overallProgress() {
  const underWay = uploader.inState("waiting", "sending", "reading");
  if (underWay.length === 0) return null;
  const total = uploader.uploads.length;
  const done = total - underWay.length;
  const sent = underWay.reduce((sum, { sentShare }) => sum + sentShare, 0);
  return progressBar(words.uploading({ done, total }), (done + sent / 2) / total);
}

function replacingQuestion() {
  const existing = uploader.inState("exists");
  if (existing.length === 0) return null;
  const label = existing.length > 1 ? words.replaceAll : words.replace;
  const buttons = h(
    ".row",
    button(label, () => uploader.replace(existing), SMALL),
    button(words.keepOld, () => uploader.skip(existing), SMALL),
  );
  return notice("warn", h(".stack.tight", words.alreadyThere({ count: existing.length }), buttons));
}

/** @param {Upload} upload */
function uploadRow(upload) {
  const { path, state, detail } = upload;
  const isOneOfSeveral = state === "exists" && uploader.inState("exists").length > 1;
  return h(
    "li",
    h(".grow", path, detail && h(state === "failed" ? "small.trouble" : "small", detail)),
    isOneOfSeveral && button(words.replace, () => uploader.replace([upload]), SMALL),
    badge(uploadStateNames[state], TONES[state]),
  );
}
