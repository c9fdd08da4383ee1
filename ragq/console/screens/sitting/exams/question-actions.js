// What a trainer can do to the questions of an exam.
import { iconButton } from "../../../components/buttons.js";
import { confirmed } from "../../../components/dialog.js";
import { paging } from "../../../components/pager.js";
import { taskProgress } from "../../../components/task-progress.js";
import { toast } from "../../../components/toast.js";
import { post, put, remove } from "../../../lib/api.js";
import { fill, h } from "../../../lib/dom.js";
import { common } from "../../../lib/words.js";
import { isActive } from "./facts.js";
import { questionDialog } from "./question-dialog.js";
import { words } from "./words.js";

/** @import { Visit } from "../../../lib/router.js" */
/** @import { Exam, Question } from "../shapes.js" */

/**
 * @typedef {object} Editing
 * @property {Visit} visit
 * @property {Exam} exam
 * @property {HTMLElement} rewrites Where the progress of rewriting a question is shown.
 * @property {() => Promise<void>} reload
 */

/** @param {Editing} editing */
export function addQuestion({ visit, exam, reload }) {
  questionDialog(words.add, `question for ${exam.exam_id}`, null, async (question) => {
    await post(`/exams/${exam.exam_id}/questions`, { questions: [question] });
    toast(words.questionAdded({ number: exam.total + 1 }));
    const lastPage = Math.ceil((exam.total + 1) / paging(visit).limit);
    if (lastPage > 1) visit.setQuery({ page: lastPage }, { replace: true });
    else await reload();
  });
}

/**
 * @param {Editing} editing
 * @param {Question} question
 * @param {number} place Counted from 1.
 */
export function questionActions({ visit, exam, rewrites, reload }, question, place) {
  const path = `/exams/${exam.exam_id}/questions/${question.question_id}`;
  const named = { number: place };
  const { stem } = question.content;

  function edit() {
    questionDialog(
      words.editQuestion(named),
      `question ${question.question_id}`,
      question,
      (changed) => put(path, changed).then(reload),
    );
  }

  /** @param {number} step */
  async function move(step) {
    const others = exam.questions
      .filter((other) => other !== question)
      .map((other) => other.question_id);
    await put(`/exams/${exam.exam_id}`, {
      order: others.toSpliced(place - 1 + step, 0, question.question_id),
    });
    await reload();
  }

  async function rewrite() {
    const isSure = await confirmed({
      title: words.rewrite(named),
      message: words.rewriteHint,
      action: words.replace,
    });
    if (!isSure) return;
    const { task_id } = await post(`${path}/regenerate`);
    const done = async () => {
      await reload();
      toast(words.rewritten);
      progress.remove();
    };
    const progress = h(".card", taskProgress(visit, task_id, { label: words.rewriting, done }));
    fill(rewrites, progress);
  }

  async function drop() {
    const isSure = await confirmed({
      title: words.deleteQuestion(named),
      message: stem,
      action: common.delete,
    });
    if (!isSure) return;
    await remove(path);
    await reload();
  }

  const small = true;
  const isGenerated = exam.mode === "model" || exam.mode === "rules";
  return [
    !isActive(exam.task_status) && [
      iconButton("up", words.moveUp(named), () => move(-1), { small, disabled: place === 1 }),
      iconButton("down", words.moveDown(named), () => move(1), {
        small,
        disabled: place === exam.total,
      }),
    ],
    isGenerated && iconButton("spark", words.rewrite(named), rewrite, { small }),
    iconButton("edit", words.editQuestion(named), edit, { small }),
    iconButton("trash", words.deleteQuestion(named), drop, { small }),
  ];
}
