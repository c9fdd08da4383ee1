import { call, download, get } from "./api.js";
import { badge, button, empty, field, fill, formOf, h, pager, refresh, submit, table, when } from "./dom.js";
import { written } from "./exams.js";
import { t } from "./words.js";

const PAGE = 30;

function chart(students) {
  const bins = Array(10).fill(0);
  for (const { score, max_score } of students) bins[Math.min(9, Math.floor((10 * score) / (max_score || 1)))] += 1;
  return h(".chart", { role: "img", "aria-label": t("Score distribution") }, bins.map((count, bin) => {
    const bar = h("i");
    bar.style.height = `${(5 * count) / Math.max(...bins)}rem`;
    return h("div", count || "", bar, `${10 * bin}%`);
  }));
}

function markCard(gradingId, { answer, result, position }) {
  const override = async (fields) => {
    await call("PUT", `/gradings/${gradingId}/marks/${position}`, Object.fromEntries(fields));
    refresh();
  };
  const points = result.details.scoring_breakdown?.map((each) => h("p.text", h("small", `${each.comment}: `), each.point));
  return h(".card.halves",
    h("div",
      h("small", answer.student, " ", result.grading_status !== "success" && badge(result.grading_status)),
      h("h2.text", answer.question_content.stem),
      h("blockquote.text", written(answer.student_answer) || t("No answer")),
      points ?? h("p.text", h("small", `${t("Key")}: `), written(result.details.correct_answer)),
      result.reason && h("p.note", result.reason)),
    h("div",
      formOf(override, h(".row.fields",
        field(`${t("Score")} / ${result.max_score}`, h("input", { name: "score", type: "number", step: "any", min: 0, max: result.max_score, value: result.score ?? "", required: true })),
        field("Comment", h("input", { name: "comment", size: 12 })),
        submit("Set mark"))),
      result.history?.map((each) => h("p.text", when(each.at), ` ${each.score_before ?? "–"} → ${each.score} ${each.comment}`))));
}

async function grading(id) {
  const found = await get(`/gradings/${id}`);
  const all = found.marks.map((mark, position) => ({ ...mark, position }));
  const queue = all.filter(({ result }) => result.grading_status !== "success");
  const list = h("div");
  const onlyQueue = h("input", { type: "checkbox", checked: queue.length > 0, onchange: () => go(0) });
  function go(offset) {
    const shown = onlyQueue.checked ? queue : all;
    const cards = shown.slice(offset, offset + PAGE).map((mark) => markCard(id, mark));
    return fill(list, cards.length ? cards : empty("Nothing needs review."), pager(offset, PAGE, shown.length, go));
  }
  const students = found.students.map((each) => [each.student || "–", `${each.score} / ${each.max_score}`, each.provisional && badge("provisional")]);
  return [
    h("h1", `${t("Score")}: ${found.total_score} / ${found.total_max_score} (${found.score_rate}%) `, found.provisional && badge("provisional")),
    students.length > 1 && [
      h(".card", h("h2", t("Score distribution")), chart(found.students)),
      h("details.card", h("summary", t("Students")), table(["Name", "Score", ""], students)),
      h("details.card", h("summary", t("Questions")), table(["Question", "Share earned", "Discrimination"],
        found.questions.map((each) => [each.stem, each.difficulty, each.discrimination ?? "–"]))),
    ],
    h(".row", h("label.choice.grow", onlyQueue, `${t("Only those that need review")} (${queue.length})`),
      button("Excel", () => download(`/gradings/${id}/export`, `scores-${id}.xlsx`))),
    go(0),
  ];
}

export async function marks(id) {
  if (id) return grading(id);
  const titles = Object.fromEntries((await get("/exams", { limit: 1000 })).exams.map((exam) => [exam.exam_id, exam.title]));
  const rows = (await get("/gradings")).gradings.map(({ grading_id, exam_id, counts, created_at }) => [
    h("a.text", { href: `#/marks/${grading_id}` }, titles[exam_id] ?? grading_id),
    Object.values(counts).reduce((a, b) => a + b, 0),
    (counts.needs_review ?? 0) + (counts.failed ?? 0),
    when(created_at),
  ]);
  return [h("h1", t("Marks")), h(".card", table(["Exam", "Answers", "To review", "Made"], rows, "Nothing has been graded yet."))];
}
