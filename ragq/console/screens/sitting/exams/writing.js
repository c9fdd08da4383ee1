// An exam that ragq is writing, with each question as it is finished, and then its coverage.
import { button, linkButton } from "../../../components/buttons.js";
import { live } from "../../../components/live.js";
import { card, pageHeader } from "../../../components/page.js";
import { pager, paging } from "../../../components/pager.js";
import { notice } from "../../../components/states.js";
import { table } from "../../../components/table.js";
import { progressBar } from "../../../components/task-progress.js";
import { get, post } from "../../../lib/api.js";
import { h } from "../../../lib/dom.js";
import { hasCode } from "../../../lib/errors.js";
import { href } from "../../../lib/router.js";
import { menuWords } from "../menu-words.js";
import { keyCard } from "../questions/card.js";
import { terms } from "../words.js";
import { isActive } from "./facts.js";
import { words } from "./words.js";

/** @import { Screen } from "../../../lib/router.js" */
/** @import { Task } from "../../../lib/tasks.js" */
/** @import { Question } from "../shapes.js" */

/** @typedef {{path: string, section: string, knowledge_points: number, questions: number}} Coverage */
/** @typedef {{task: Task, questions: Question[], total: number}} Writing */

const REFRESH_MS = 1000;
const FEW_SECTIONS = 5;

/** @type {Screen} */
export default async function writing(visit) {
  const id = visit.part("id");

  /** @returns {Promise<Writing>} */
  async function load() {
    // The task is read first, so that a finished one is never shown with some questions missing.
    const task = await get(`/tasks/${id}`);
    return { task, ...(await get("/questions", { exam_id: id, ...paging(visit) })) };
  }

  /** @param {Writing} state */
  function draw({ task, questions, total }) {
    const first = paging(visit).offset + 1;
    const cards = questions.map((question, index) =>
      keyCard(question, terms.questionNumber({ number: first + index })),
    );
    const actions = [
      isActive(task.status) &&
        button(words.stop, () => post(`/tasks/${id}/cancel`), { icon: "stop" }),
      task.status === "failed" && linkButton(words.otherMaterial, href("/exams/generate")),
      total > 0 && linkButton(words.open, href(`/exams/${id}`), { kind: "primary" }),
    ];
    const back = { label: menuWords.exams, href: href("/exams") };
    return [
      pageHeader(titleOf(task), { hint: task.description, back, actions }),
      outcomeOf(task),
      cards,
      pager(visit, total),
    ];
  }

  try {
    return await live(visit, load, draw, {
      every: REFRESH_MS,
      while: ({ task }) => isActive(task.status),
    });
  } catch (error) {
    if (!hasCode(error, "NOT_FOUND")) throw error;
    // A task is forgotten after a while, and the exam is then all that is left to show.
    visit.go(href(`/exams/${id}`), { replace: true });
    return null;
  }
}

/** @param {Task} task */
function titleOf({ status }) {
  if (status === "failed") return words.writingStopped;
  return status === "completed" ? words.written : words.writing;
}

/** @param {Task} task */
function outcomeOf({ status, progress, stage, error, result }) {
  if (status === "failed") return notice("bad", error);
  if (status !== "completed") {
    return h(".card", progressBar(stage || words.writing, progress / 100, words.writingHint));
  }
  return [
    result.notice && notice("info", result.notice),
    result.warnings.length > 0 && notice("warn", result.warnings.join("\n")),
    coverageOf(result.coverage),
  ];
}

/** @param {Coverage[]} sections */
function coverageOf(sections) {
  const covered = sections.filter(({ questions }) => questions > 0);
  const listed = table(
    sections.toSorted((a, b) => b.questions - a.questions),
    [
      { label: words.section, kind: "main", cell: (each) => [each.section, h("small", each.path)] },
      { label: words.knowledgePoints, kind: "number", cell: (each) => each.knowledge_points },
      { label: words.asked, kind: "number", cell: (each) => each.questions },
    ],
  );
  const summary = words.covered({ covered: covered.length, count: sections.length });
  return card(
    words.coverage,
    h("details", { open: sections.length <= FEW_SECTIONS }, h("summary", summary), listed),
  );
}
