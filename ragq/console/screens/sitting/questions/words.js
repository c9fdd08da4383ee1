import { translated } from "../../../lib/language.js";

export const words = translated({
  accepted: { en: "Accepted answers for blank {number}", zh: "第 {number} 空的正确答案" },
  acceptedHint: {
    en: "One on each line. Numbers, units and dates match however they are written.",
    zh: "每行一个。数字、单位和日期的不同写法会自动识别。",
  },
  addOption: { en: "Add an option", zh: "添加选项" },
  addPoint: { en: "Add a scoring point", zh: "添加得分点" },
  blank: { en: "Blank {number}", zh: "第 {number} 空" },
  blankHint: { en: "Write ___ for each blank.", zh: "用 ___ 表示每个空。" },
  chosen: { en: "Chosen", zh: "已选" },
  clear: { en: "Clear my choice", zh: "清除选择" },
  false: { en: "False", zh: "错误" },
  insertBlank: { en: "Insert a blank", zh: "插入空格线" },
  isRight: { en: "Option {letter} is right", zh: "选项 {letter} 为正确答案" },
  keepOrder: { en: "Never shuffle these options", zh: "选项顺序固定，不打乱" },
  key: { en: "Right answer", zh: "正确答案" },
  modelAnswer: { en: "Model answer", zh: "参考答案" },
  needsBlank: {
    en: "The question has no blank. Write ___ where one should be.",
    zh: "题干中没有空。请在需要填空的位置写上 ___。",
  },
  needsKey: { en: "Mark the right answer.", zh: "请勾选正确答案。" },
  needsOptions: { en: "Write at least two options.", zh: "请至少填写两个选项。" },
  noAnswer: { en: "No answer", zh: "未作答" },
  option: { en: "Option {letter}", zh: "选项 {letter}" },
  options: { en: "Options. Mark what is right.", zh: "选项（请勾选正确答案）" },
  or: { en: "or", zh: "或" },
  point: { en: "Scoring point {number}", zh: "得分点 {number}" },
  points: { en: "Scoring points", zh: "得分点" },
  pointsHint: {
    en: "What an answer must say. With none, ragq takes them from the model answer.",
    zh: "作答必须包含的要点。不填则由 ragq 从参考答案中提取。",
  },
  removeOption: { en: "Remove option {letter}", zh: "删除选项 {letter}" },
  removePoint: { en: "Remove scoring point {number}", zh: "删除得分点 {number}" },
  sourceChanged: {
    en: "Its document no longer says this. Check the question.",
    zh: "来源文档已不再包含这段内容，请检查此题。",
  },
  true: { en: "True", zh: "正确" },
  weight: { en: "Weight of point {number}", zh: "得分点 {number} 的权重" },
  weightLabel: { en: "weight", zh: "权重" },
  yourAnswer: { en: "Your answer", zh: "你的回答" },
});

export const typeWords = translated({
  single_choice: { en: "Choose one", zh: "单选题" },
  multiple_choice: { en: "Choose all that apply", zh: "多选题" },
  true_false: { en: "True or false", zh: "判断题" },
  fill_blank: { en: "Fill in the blanks", zh: "填空题" },
  subjective: { en: "Written answer", zh: "简答题" },
});
