import { translated } from "../../../lib/language.js";

export const words = translated({
  after: { en: "After", zh: "调整后" },
  allAnswers: { en: "All answers", zh: "全部作答" },
  before: { en: "Before", zh: "调整前" },
  correct: { en: "Correct the key", zh: "更正答案" },
  correctHint: {
    en: "Everyone is marked again. Marks that a trainer has set stand, and the exam itself does not change.",
    zh: "所有人都会重新评分。培训师手动给出的分数不变，原试卷也不受影响。",
  },
  full: { en: "Full marks", zh: "满分" },
  keyFull: { en: "full marks", zh: "满分" },
  keyNext: { en: "next", zh: "下一条" },
  keyPrevious: { en: "previous", zh: "上一条" },
  keySave: { en: "save and go on", zh: "保存并继续" },
  markAgain: { en: "Save and mark again", zh: "保存并重新评分" },
  marking: { en: "Marking again", zh: "正在重新评分" },
  moved: {
    en: "Marked again. {count} total changed.|Marked again. {count} totals changed.",
    zh: "已重新评分，{count} 份答卷的总分有变化。",
  },
  restore: { en: "Restore", zh: "恢复计分" },
  setByTrainer: { en: "Set by a trainer", zh: "培训师已评分" },
  show: { en: "Show", zh: "显示范围" },
  unsure: { en: "unsure", zh: "不确定" },
  voidAction: { en: "Void", zh: "作废" },
  voidHint: {
    en: "It then counts in nobody's score or maximum. You can restore it.",
    zh: "作废后此题不计入任何人的得分和总分，之后可以恢复。",
  },
  voidQuestion: { en: "Void this question?", zh: "作废此题？" },
  waiting: { en: "Waiting for review", zh: "待复核" },
  whoMoved: { en: "See whose", zh: "查看明细" },
});

export const verdictWords = translated({
  met: { en: "Met", zh: "已答到" },
  contradicted: { en: "Contradicted", zh: "答错" },
  missing: { en: "Missing", zh: "未答到" },
});

export const markWords = translated({
  success: { en: "Marked", zh: "已评分" },
  needs_review: { en: "Needs review", zh: "需要复核" },
  failed: { en: "No usable key", zh: "缺少可用答案" },
  pending: { en: "Being marked", zh: "评分中" },
});
