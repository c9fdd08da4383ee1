import { call, encodePath, events, get } from "./api.js";
import { button, dialog, empty, fill, formOf, h, link, select, submit, table, toast } from "./dom.js";
import { collectionChoices, openFile, placeOf } from "./library.js";
import { markdown } from "./markdown.js";
import { t } from "./words.js";

async function openSource(source) {
  const found = source.path && await get(`/documents/${encodePath(source.path)}/chunks`).catch(() => null);
  const chunk = found?.chunks?.find(({ id }) => id === source.chunkId);
  const text = chunk ? chunk.text.slice(chunk.section.length).trim() : source.excerpt;
  const pieces = text.split(/(?<=[。！？\n]|[.!?] )/);
  dialog(source.docName,
    h("small", placeOf(source)),
    h("p.text", pieces.map((piece) => (piece.trim() && source.excerpt.includes(piece.trim()) ? h("mark", piece) : piece))),
    found && button(source.page ? "Open at this page" : "Open the file", () => openFile(source.path, source.page)));
}

async function openTrace(messageId) {
  const trace = await get(`/conversations/messages/${messageId}/trace`);
  const figure = (value) => value?.toFixed(2);
  dialog(t("Trace"),
    table(Object.keys(trace.milliseconds).concat("Prompt tokens"),
      [[...Object.values(trace.milliseconds).map((time) => `${time} ms`), trace.promptTokens]]),
    trace.parts.map((part) => h(".card",
      h("h2", part.question),
      h("p.quiet", `${t("Intent")}: ${part.intent ?? t("none")}`),
      table(["Document", "Page", "Score", "Keywords", "Meaning"], part.candidates.map((each) =>
        [each.path, each.page, figure(each.score), figure(each.keyword), figure(each.similarity)])))),
    trace.prompt?.length > 0 && h("details", h("summary", t("Prompt")), trace.prompt.map((each) => h("blockquote.text", each.content))));
}

function drawAnswer(turn) {
  const sources = turn.sources ?? [];
  const lacksModel = turn.mode === "extractive" && !turn.refused && /models pull/.test(turn.notice);
  const opener = (source, label) => h("button.link", { onclick: () => openSource(source) }, label);
  const cite = (index) => sources.filter((each) => each.index === index).map((each) => opener(each, `[${index}]`))[0];
  const vote = (value) => async () => {
    await call("POST", `/conversations/messages/${turn.messageId}/feedback`, { vote: value });
    toast(t("Thank you."));
  };
  return [
    turn.thought && h("details", h("summary.quiet", t("Thinking")), h("blockquote.text", turn.thought)),
    h(".answer", turn.answer ? markdown(turn.answer, cite) : "…"),
    sources.length > 0 && h(".row", sources.map((each) =>
      opener(each, `[${each.index}] ${each.docName}${each.page ? ` · ${t("Page")} ${each.page}` : ""}`))),
    turn.notice && h("p.note", { title: turn.notice },
      lacksModel ? h("a", { href: "#/" }, t("Quoted from the documents: no language model answered.")) : turn.notice),
    turn.messageStatus === "INTERRUPTED" && h("p.note", t("Stopped.")),
    turn.messageId && h("small", link("Trace", () => openTrace(turn.messageId)), " · ", link("Helpful", vote(1)), " · ", link("Not helpful", vote(-1))),
  ];
}

export async function ask(conversationId) {
  const history = h("aside");
  const thread = h("div", { "aria-live": "polite" });
  const stop = h("button", { type: "button", hidden: true }, t("Stop"));
  const input = h("input.grow", { name: "question", required: true, autofocus: true, autocomplete: "off", maxLength: 2000,
    placeholder: t("Ask about your documents"), "aria-label": t("Question") });

  function add(turn) {
    const card = h(".card", drawAnswer(turn));
    thread.querySelector(".empty")?.remove();
    thread.append(h(".asked.text", turn.question), card);
    return card;
  }

  async function listHistory() {
    const forget = async () => (await call("DELETE", `/conversations/${conversationId}`), (location.hash = "#/ask"));
    fill(history,
      h(".row", h("a.button", { href: "#/ask" }, t("New conversation")), conversationId && link("Delete", forget)),
      (await get("/conversations", { limit: 30 })).conversations.map(({ conversationId: id, title }) =>
        h("a", { href: `#/ask/${id}`, "aria-current": id === conversationId && "page" }, title)));
  }

  async function send(fields) {
    const turn = { question: fields.get("question"), answer: "", thought: "" };
    const card = add(turn);
    const body = { question: turn.question, conversationId, collections: fields.get("collection") || null, deepThinking: fields.has("deep") };
    input.value = "";
    try {
      for await (const [name, data] of events("POST", "/rag/v3/chat", body)) {
        if (name === "meta") {
          conversationId = data.conversationId;
          window.history.replaceState(null, "", `#/ask/${conversationId}`);
          Object.assign(stop, { hidden: false, onclick: () => call("POST", `/rag/v3/stop?taskId=${data.taskId}`) });
        } else if (name === "error") turn.notice = data.message;
        else if (data.delta) turn[data.type === "think" ? "thought" : "answer"] += data.delta;
        else Object.assign(turn, data);
        fill(card, drawAnswer(turn));
        scrollTo(0, document.body.scrollHeight);
      }
    } finally {
      stop.hidden = true;
    }
    await listHistory();
  }

  if (conversationId) (await get(`/conversations/${conversationId}`)).messages.forEach(add);
  else thread.append(empty("Each answer cites the passages that it came from."));
  const among = select("collection", await collectionChoices());
  among.ariaLabel = t("Collection");
  await listHistory();
  setTimeout(() => scrollTo(0, document.body.scrollHeight));
  return h(".sided", history, h("div", thread, h(".card.composer", formOf(send,
    h(".row", input, submit("Ask"), stop),
    h(".row", among, h("label.choice", h("input", { type: "checkbox", name: "deep" }), t("Think deeply")))))));
}
