import { translated } from "../../../lib/language.js";

export const words = translated({
  asItStands: { en: "With the keys that it has", zh: "按当前的答案" },
  delete: { en: "Delete these marks", zh: "删除此次阅卷" },
  deleteHint: {
    en: "The answers, their marks and what your marks taught ragq are deleted for good.",
    zh: "作答内容、分数，以及 ragq 从你的评分中学到的内容都将被永久删除。",
  },
  discrimination: { en: "Discrimination", zh: "区分度" },
  discriminationHint: {
    en: "Discrimination runs from −1 to 1. Below 0, weaker students did better on the question, so check its key.",
    zh: "区分度介于 −1 到 1 之间。低于 0 表示总分低的考生反而答得更好，请检查答案。",
  },
  everyQuestion: { en: "Show every question", zh: "显示全部题目" },
  file: { en: "Class sheet", zh: "答题表" },
  fromExam: { en: "With the keys that the exam has now", zh: "按试卷最新的答案" },
  grade: { en: "Mark it", zh: "开始阅卷" },
  hint: {
    en: "To count papers towards an assignment's results, add the sheet on that assignment instead.",
    zh: "如需计入某场考试的成绩，请在该考试安排中导入答题表。",
  },
  markAgain: { en: "Mark again", zh: "重新评分" },
  markAgainHint: { en: "Marks that a trainer has set stand.", zh: "培训师手动给出的分数不变。" },
  marks: { en: "Marks", zh: "评分" },
  needsExam: { en: "Write or import the exam first.", zh: "请先编写或导入试卷。" },
  noExam: { en: "Answers with no stored exam", zh: "未关联试卷的作答" },
  none: { en: "No class sheet has been marked yet", zh: "还没有阅卷记录" },
  noneHint: {
    en: "Type the answers of a paper exam into a sheet, and ragq marks them.",
    zh: "把纸笔考试的作答录入表格，ragq 即可自动评分。",
  },
  pending: {
    en: "{count} answer is being marked.|{count} answers are being marked.",
    zh: "{count} 条作答正在评分。",
  },
  provisional: { en: "Provisional", zh: "暂定" },
  resume: { en: "Mark them now", zh: "继续评分" },
  search: { en: "Search by exam", zh: "按试卷搜索" },
  sheetHint: {
    en: "A row for each student, and a column for each question, headed 1, 2, 3…",
    zh: "每人一行，每题一列，表头为 1、2、3……",
  },
  stalled: {
    en: "Marking stopped with {count} answer left.|Marking stopped with {count} answers left.",
    zh: "评分已中断，还有 {count} 条作答未评分。",
  },
  stopped: { en: "Stopped", zh: "已中断" },
  students: { en: "Students", zh: "考生" },
  unnamed: { en: "Unnamed", zh: "未署名" },
  upload: { en: "Mark a class sheet", zh: "上传答题表" },
  uploaded: { en: "Uploaded", zh: "上传时间" },
});
