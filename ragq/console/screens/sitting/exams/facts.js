/** @import { Exam } from "../shapes.js" */

/**
 * Say whether a task is still to finish.
 * @param {string | null} status
 */
export function isActive(status) {
  return status === "pending" || status === "running";
}

/** @param {Exam} exam */
export function totalMarks({ questions }) {
  return questions.reduce((sum, question) => sum + question.max_score, 0);
}
