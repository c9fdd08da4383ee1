import { translated } from "../../lib/language.js";

export const menuWords = translated({
  myExams: { en: "My exams", zh: "我的考试" },
  exams: { en: "Exams", zh: "试卷" },
  assignments: { en: "Assignments", zh: "考试安排" },
  classSheets: { en: "Class sheets", zh: "纸笔阅卷" },
  people: { en: "People", zh: "人员" },
});
