import { translated } from "../../../lib/language.js";

export const words = translated({
  add: { en: "Add a question", zh: "添加题目" },
  allTypes: { en: "All types", zh: "全部题型" },
  asked: { en: "Questions asked", zh: "出题数" },
  assign: { en: "Assign", zh: "安排考试" },
  bank: { en: "Reuse questions", zh: "从题库选题" },
  bankEmpty: { en: "No other exam has a question yet", zh: "其他试卷中还没有题目" },
  bankHint: {
    en: "A copy is added to this exam. The original stays as it is.",
    zh: "题目会复制到本试卷，原题保持不变。",
  },
  byHand: { en: "Write by hand", zh: "手工出题" },
  collections: { en: "Collections", zh: "知识库" },
  collectionsHint: {
    en: "Trainers who have all of these can see the exam. With none ticked, they need all of yours.",
    zh: "拥有所选全部知识库的培训师可以查看此试卷。不勾选时，须拥有你的全部知识库。",
  },
  coverage: { en: "Coverage", zh: "知识点覆盖" },
  covered: {
    en: "The questions come from {covered} of {count} section.|The questions come from {covered} of {count} sections.",
    zh: "共 {count} 个章节，题目涉及其中 {covered} 个。",
  },
  create: { en: "Create", zh: "创建" },
  created: { en: "Created", zh: "创建时间" },
  delete: { en: "Delete “{title}”?", zh: "删除“{title}”？" },
  deleteExam: { en: "Delete the exam", zh: "删除试卷" },
  deleteHint: {
    en: "Its questions are deleted for good. Its assignments and their results stay.",
    zh: "其中的题目将被永久删除，已有的考试安排和成绩会保留。",
  },
  deleteQuestion: { en: "Delete question {number}", zh: "删除第 {number} 题" },
  difficulty: { en: "Difficulty", zh: "难度" },
  discard: { en: "Discard them", zh: "放弃修改" },
  document: { en: "Document", zh: "文档" },
  documentHint: {
    en: "Leave it empty to ask about the whole collection.",
    zh: "留空则根据整个知识库出题。",
  },
  dropQuestions: {
    en: "Drop a spreadsheet or a Moodle XML file here.",
    zh: "把题目表格或 Moodle XML 文件拖到这里。",
  },
  editQuestion: { en: "Edit question {number}", zh: "编辑第 {number} 题" },
  generate: { en: "Have ragq write one", zh: "自动出题" },
  generateHint: {
    en: "ragq writes questions from your documents. Read them before you give them out.",
    zh: "ragq 根据你的文档出题。安排考试前请先审阅。",
  },
  generateTitle: { en: "Write an exam from documents", zh: "根据文档出题" },
  howMany: { en: "How many of each type", zh: "各题型数量" },
  howManyHint: {
    en: "Leave them all empty, and ragq chooses.",
    zh: "全部留空则由 ragq 自动决定。",
  },
  import: { en: "Import", zh: "导入" },
  imported: {
    en: "{count} question was imported.|{count} questions were imported.",
    zh: "已导入 {count} 道题。",
  },
  importHint: {
    en: "A sheet has a row for each question, with columns for its type, text and answer.",
    zh: "表格每行一道题，须有题型、题干和答案三列。",
  },
  importTitle: { en: "Import questions", zh: "导入题目" },
  inThisExam: { en: "In this exam", zh: "已在本试卷中" },
  knowledgePoints: { en: "Knowledge points", zh: "知识点数" },
  made: { en: "Made", zh: "来源" },
  marks: { en: "Marks", zh: "分值" },
  moveDown: { en: "Move question {number} down", zh: "下移第 {number} 题" },
  moveUp: { en: "Move question {number} up", zh: "上移第 {number} 题" },
  noDocuments: { en: "There are no documents to ask about", zh: "还没有可用于出题的文档" },
  none: { en: "No exams yet", zh: "还没有试卷" },
  noneHint: {
    en: "ragq can write one from your documents. You can also write your own, or import one.",
    zh: "ragq 可以根据文档自动出题，你也可以手工出题或导入题目。",
  },
  noQuestions: { en: "This exam has no questions", zh: "此试卷还没有题目" },
  noQuestionsHint: {
    en: "Add your own, or reuse those of other exams.",
    zh: "可以自己添加，也可以从题库中选取。",
  },
  noSuchDocument: {
    en: "This collection has no document of that name. Choose one from the list.",
    zh: "此知识库中没有该文档，请从列表中选择。",
  },
  notes: { en: "Imported with a difference", zh: "已导入，但评分方式有变化" },
  open: { en: "Open the exam", zh: "打开试卷" },
  openLibrary: { en: "Open the library", zh: "打开文档库" },
  otherMaterial: { en: "Start again", zh: "重新出题" },
  paperHeader: {
    en: "Name: ______________  Date: __________  Score: ______ / {total}",
    zh: "姓名：______________  日期：__________  得分：______ / {total}",
  },
  place: { en: "Row or number", zh: "行号或题号" },
  print: { en: "Print", zh: "打印" },
  questionAdded: { en: "Added as question {number}.", zh: "已添加为第 {number} 题。" },
  reason: { en: "Why", zh: "原因" },
  rename: { en: "Rename", zh: "重命名" },
  replace: { en: "Replace", zh: "替换" },
  restored: { en: "These are changes that you did not save.", zh: "以下是你上次未保存的修改。" },
  rewrite: { en: "Have ragq replace question {number}", zh: "重新生成第 {number} 题" },
  rewriteHint: {
    en: "The new question takes its place, and this one is lost.",
    zh: "新题将取代此题，原题无法恢复。",
  },
  rewriting: { en: "Writing another question", zh: "正在重新出题" },
  rewritten: { en: "The question was replaced.", zh: "题目已替换。" },
  searchExams: { en: "Search exams", zh: "搜索试卷" },
  section: { en: "Section", zh: "章节" },
  seeProgress: { en: "See its progress", zh: "查看进度" },
  skipped: { en: "Not imported", zh: "未导入" },
  someSkipped: { en: "{count} was not.|{count} were not.", zh: "另有 {count} 项未导入。" },
  start: { en: "Write the exam", zh: "开始出题" },
  stem: { en: "Question text", zh: "题干" },
  stillWriting: { en: "ragq is still writing this exam.", zh: "ragq 仍在为此试卷出题。" },
  stop: { en: "Stop writing", zh: "停止出题" },
  topic: { en: "Topic", zh: "主题" },
  topicHint: {
    en: "Optional. Only what is about this is asked.",
    zh: "可不填。填写后只考与此相关的内容。",
  },
  type: { en: "Type", zh: "题型" },
  withKey: { en: "With the key", zh: "附带答案" },
  writing: { en: "Writing the exam", zh: "正在出题" },
  writingHint: {
    en: "You can leave this page. The exam is listed once its first question is finished.",
    zh: "可以离开此页面。第一道题完成后，试卷就会出现在列表中。",
  },
  writingStopped: { en: "The writing stopped", zh: "出题已停止" },
  written: { en: "The exam is written", zh: "出题完成" },
});

export const modeWords = translated({
  model: { en: "By the model", zh: "模型生成" },
  rules: { en: "By rules", zh: "规则生成" },
  hand: { en: "By hand", zh: "手工编写" },
  import: { en: "Imported", zh: "导入" },
});

export const difficultyWords = translated({
  2: { en: "Recall a rule", zh: "记住规定" },
  3: { en: "Tell rules apart", zh: "理解并区分规定" },
  4: { en: "Apply a rule to a situation", zh: "在情境中运用规定" },
});

/** The sheet that shows the layout. Its headings and types are ones that the import knows. */
export const templateWords = translated({
  answer: { en: "Answer", zh: "答案" },
  blank: { en: "A week has ___ days.", zh: "一周有___天。" },
  choice: { en: "Which of these is a metal?", zh: "下列哪一种是金属？" },
  iron: { en: "Iron", zh: "铁" },
  statement: { en: "Ice floats on water.", zh: "冰能浮在水面上。" },
  true: { en: "True", zh: "正确" },
  wood: { en: "Wood", zh: "木材" },
});
