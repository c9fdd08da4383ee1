import { translated } from "../../lib/language.js";

export const menuWords = translated({
  unanswered: { en: "Unanswered", zh: "待解答" },
  evaluation: { en: "Evaluation", zh: "评测" },
  intents: { en: "Intents", zh: "意图" },
  tasks: { en: "Tasks", zh: "任务" },
});
