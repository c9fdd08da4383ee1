import { translated } from "../../../lib/language.js";

export const words = translated({
  title: { en: "Unanswered questions", zh: "待解答的问题" },
  hint: {
    en: "Questions that were refused or voted down, most asked first. Who asked is never shown.",
    zh: "被拒答或被点踩的问题，问得最多的排在前面。不会显示提问者。",
  },
  none: { en: "No question is waiting", zh: "没有待解答的问题" },
  noneHint: {
    en: "When the documents cannot answer a question, or someone votes an answer down, it appears here.",
    zh: "文档回答不了某个问题，或有人给回答点踩时，问题会出现在这里。",
  },
  question: { en: "Question", zh: "问题" },
  otherWordings: { en: "{count} other wording|{count} other wordings", zh: "另有 {count} 种问法" },
  timesAsked: { en: "Times asked", zh: "提问次数" },
  outcome: { en: "Outcome", zh: "结果" },
  refused: { en: "Refused", zh: "被拒答" },
  votedDown: { en: "Voted down", zh: "被点踩" },
  lastAsked: { en: "Last asked", zh: "最近提问" },
  answer: { en: "Answer", zh: "回答" },
  dismiss: { en: "Dismiss", zh: "忽略" },
  dismissTitle: { en: "Dismiss this question?", zh: "忽略这个问题？" },
  dismissWarning: {
    en: "“{question}” leaves the list with no answer. It comes back if someone asks it again.",
    zh: "“{question}”将不作回答，直接移出列表。如果再有人问，它会重新出现。",
  },
  dismissed: { en: "Dismissed.", zh: "已忽略。" },
  write: { en: "Write an answer", zh: "撰写回答" },
  questionHint: {
    en: "It becomes the document's title, which all readers of the collection can see.",
    zh: "它将成为文档标题，能查看该知识库的人都看得到。",
  },
  answerHint: {
    en: "Write whole sentences, which make sense without the question.",
    zh: "请写完整的句子，不看问题也能读懂。",
  },
  saveIn: { en: "Save in", zh: "保存到" },
  chooseCollection: { en: "Choose a collection", zh: "请选择知识库" },
  reachHint: {
    en: "Everyone who asked was searching in: {names}",
    zh: "所有提问者都检索了：{names}",
  },
  covered: { en: "Questions that this answers", zh: "此回答能解答的问法" },
  save: { en: "Save the answer", zh: "保存回答" },
  indexing: { en: "Indexing the answer", zh: "正在为回答建立索引" },
  ready: { en: "The answer is saved, and can now be cited.", zh: "回答已保存，现在可以被引用了。" },
  stillListed: {
    en: "{count} question stays on the list: you kept it, or it was asked in another collection.|{count} questions stay on the list: you kept them, or they were asked in other collections.",
    zh: "还有 {count} 个问题留在列表中：或是你保留了它们，或是它们是在其他知识库中提出的。",
  },
  tryIt: { en: "Try the question", zh: "试着问一下" },
  openDocument: { en: "Open the document", zh: "打开文档" },
});
