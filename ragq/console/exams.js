import { call, download, form, get, waitFor } from "./api.js";
import { badge, button, dialog, field, filePicker, fill, formOf, h, link, refresh, select, showProgress, submit, table, toast, when } from "./dom.js";
import { collectionChoices, openFile, placeOf } from "./library.js";
import { t } from "./words.js";

const TYPES = { single_choice: 4, multiple_choice: 1, true_false: 2, fill_blank: 2, subjective: 1 };
const EXPORTS = [["paper", "Paper (Word)", "docx"], ["key", "Key (Word)", "docx"], ["moodle", "Moodle XML", "xml"], ["xlsx", "Excel", "xlsx"]];

export function written(answer) {
  if (Array.isArray(answer)) return answer.map((each) => [each].flat().join(" / ")).join("; ");
  return typeof answer === "boolean" ? t(String(answer)) : answer ?? "";
}

async function generator() {
  const status = h("span");
  const { documents } = await get("/documents/list", { status: "ready" });
  const sources = [
    ...documents.map(({ path }) => [`file_path:${path}`, path]),
    ...(await collectionChoices()).slice(1).map(([name]) => [`collection:${name}`, `${t("Collection")}: ${name}`]),
  ];
  const start = async (fields) => {
    const [, kind, name] = fields.get("source").match(/^(\w+):(.*)$/s);
    const question_types = Object.fromEntries(Object.keys(TYPES).map((type) => [type, Number(fields.get(type))]));
    const body = { [kind]: name, question_types, topic: fields.get("topic"), difficulty: fields.get("difficulty") };
    const { task_id } = await call("POST", fields.has("smart") ? "/exam/generate-smart" : "/exam/generate", body);
    const result = await waitFor(task_id, showProgress(status)).finally(() => fill(status));
    toast(result.warnings.join("\n"));
    location.hash = `#/exams/${result.exam_id}`;
  };
  return h(".card", h("h2", t("New exam")), formOf(start,
    h(".row.fields",
      field("From", select("source", sources)),
      field("Topic (optional)", h("input", { name: "topic" })),
      field("Difficulty", select("difficulty", [["1", t("Recall")], ["3", t("Understanding")], ["5", t("Application")]], "3"))),
    h(".row.fields", Object.entries(TYPES).map(([name, value]) => field(name, h("input", { name, value, type: "number", min: 0 })))),
    h(".row", submit("Generate"), h("label.choice", h("input", { type: "checkbox", name: "smart" }), t("Choose the mix for me")), status)));
}

function edit(path, { question_type: type, content, max_score }) {
  const options = content.data?.options ?? [];
  const isBlanks = type === "fill_blank";
  const save = async (fields) => {
    const typed = fields.get("answer");
    const changes = { stem: fields.get("stem") };
    if (typed.replaceAll("\r", "") !== written(content.answer)) {
      changes.answer = isBlanks ? typed.split(/[;；]/).map((blank) => blank.split(" / ").map((each) => each.trim())) : typed;
    }
    if (options.length) changes.data = { ...content.data, options: options.map(({ key }) => ({ key, content: fields.get(key) })) };
    await call("PUT", path, { content: changes, max_score: fields.get("marks") });
    refresh();
  };
  dialog(t("Edit"), formOf(save,
    field("Question", h("textarea", { name: "stem", value: content.stem, rows: 3 })),
    options.map(({ key, content: value }) => field(key, h("input", { name: key, value }))),
    field("Key", h("textarea", { name: "answer", value: written(content.answer), rows: type === "subjective" ? 5 : 1 })),
    field("Marks", h("input", { name: "marks", type: "number", step: "any", min: 0, value: max_score })),
    submit("Save")));
}

function reviewCard(exam, question, number) {
  const { content, source_trace: trace } = question;
  const path = `/exams/${exam.exam_id}/questions/${question.question_id}`;
  const status = h("span");
  const isGenerated = ["model", "rules"].includes(exam.mode);
  const regenerate = async () => {
    toast((await waitFor((await call("POST", `${path}/regenerate`)).task_id, showProgress(status))).warnings.join("\n"));
    refresh();
  };
  const options = content.data?.options?.map(({ key, content: text }) =>
    h(content.answer.includes(key) ? "p.right" : "p", `${key}. ${text}`, content.answer.includes(key) && " ✓"));
  return h(".card.halves",
    h("div",
      h("small", `${t(question.question_type)} · ${question.max_score} ${t("marks")} `, question.source_changed && badge("source changed")),
      h("h2.text", `${number + 1}. ${content.stem}`),
      options ?? h("p.right.text", written(content.answer)),
      h("small", link("Edit", () => edit(path, question)), " · ", isGenerated && [link("Regenerate", regenerate), " · "],
        link("Drop", async () => (await call("DELETE", path), refresh())), " ", status)),
    trace.sources.length > 0 && h("div",
      h("small", h("button.link", { onclick: () => openFile(trace.sources[0].path, trace.page_numbers[0]) }, trace.document_name), ` ${placeOf(trace.sources[0])}`),
      trace.sources.map(({ snippet }) => h("blockquote.text", snippet))));
}

async function review(examId) {
  const exam = await get(`/exams/${examId}`);
  const status = h("span");
  const gradeClass = async ([file]) => {
    const { task_id } = await call("POST", `/exams/${examId}/grade-sheet`, form({ file }));
    location.hash = `#/marks/${(await waitFor(task_id, showProgress(status))).grading_id}`;
  };
  const remove = async () => {
    if (confirm(t("Delete this exam?"))) await call("DELETE", `/exams/${examId}`).then(() => (location.hash = "#/exams"));
  };
  return [
    h("h1", exam.title, " ", h("span.badge", t(`made by ${exam.mode}`))),
    h(".row",
      h("a.button", { href: `#/sit/${examId}` }, t("Try the paper")),
      filePicker("Grade a class sheet", gradeClass),
      EXPORTS.map(([format, label, suffix]) =>
        button(label, () => download(`/exams/${examId}/export?format=${format}`, `${exam.title}-${format}.${suffix}`))),
      button("Delete", remove), status),
    exam.questions.map((question, number) => reviewCard(exam, question, number)),
  ];
}

export async function exams(examId) {
  if (examId) return review(examId);
  const rows = (await get("/exams")).exams.map((exam) => [
    h("a.text", { href: `#/exams/${exam.exam_id}` }, exam.title), exam.total, when(exam.created_at)]);
  return [h("h1", t("Exams")), await generator(), h(".card", table(["Exam", "Questions", "Made"], rows, "No exams yet."))];
}

function controls({ question_id: name, question_type: type, options, blank_count }) {
  const choice = (kind, value, text) => h("label.choice", h("input", { type: kind, name, value }), text);
  if (type === "subjective") return h("textarea", { name, rows: 4, "aria-label": t("Answer") });
  if (type === "fill_blank") return h(".row", Array.from({ length: blank_count }, () => h("input", { name, autocomplete: "off", "aria-label": t("Answer") })));
  if (type === "true_false") return ["true", "false"].map((value) => choice("radio", value, t(value)));
  return options.map(({ key, content }) => choice(type === "single_choice" ? "radio" : "checkbox", key, `${key}. ${content}`));
}

export async function sit(examId) {
  const paper = await get(`/exams/${examId}/paper`);
  const outcome = h("div");
  const handIn = async (fields) => {
    const answers = Object.fromEntries(paper.questions.map(({ question_id: id, question_type: type }) =>
      [id, ["multiple_choice", "fill_blank"].includes(type) ? fields.getAll(id) : fields.get(id)]));
    const { task_id } = await call("POST", `/exams/${examId}/submissions`, { student: fields.get("student"), answers });
    fill(outcome, h("progress"));
    let scores;
    while ((scores = await get(`/submissions/${task_id}`)).status === "pending") await new Promise((go) => setTimeout(go, 400));
    if (!scores.totals) return fill(outcome, badge("failed"));
    fill(outcome, h(".card",
      h("h2", `${t("Score")}: ${scores.totals.total_score} / ${scores.totals.total_max_score} `, scores.totals.provisional && badge("provisional")),
      table(["Question", "Score", ""], scores.results.map((each, number) =>
        [number + 1, `${each.score ?? "–"} / ${each.max_score}`, each.grading_status !== "success" && badge(each.grading_status)])),
      h("a", { href: `#/marks/${task_id}` }, t("Review the marks")))).scrollIntoView();
  };
  return [h("h1", paper.title), formOf(handIn,
    h(".row.fields", field("Your name", h("input", { name: "student", required: true }))),
    paper.questions.map((question, number) => h(".card", h("fieldset",
      h("legend", `${number + 1}. ${question.stem} `, h("small", `${t(question.question_type)} · ${question.max_score} ${t("marks")}`)),
      controls(question)))),
    h(".row", submit("Hand in"))), outcome];
}
