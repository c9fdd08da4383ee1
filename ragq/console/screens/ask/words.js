import { translated } from "../../lib/language.js";

export const words = translated({
  ask: { en: "Ask", zh: "提问" },
  welcome: { en: "What would you like to know?", zh: "你想了解什么？" },
  welcomeHint: {
    en: "Answers come from the library's documents, and each shows where.",
    zh: "回答来自文档库中的文档，并会注明出处。",
  },
  newConversation: { en: "New conversation", zh: "新对话" },
  someoneElses: {
    en: "This is someone else's conversation, so you can only read it.",
    zh: "这是他人的对话，你只能查看。",
  },

  question: { en: "Question", zh: "问题" },
  placeholder: { en: "Ask about your documents", zh: "就文档内容提问" },
  send: { en: "Send", zh: "发送" },
  stop: { en: "Stop", zh: "停止" },
  thinkDeeply: { en: "Think deeply", zh: "深度思考" },

  scopeTitle: { en: "Where to look", zh: "查找范围" },
  scopeHint: {
    en: "With nothing chosen, every collection is searched. Your choice lasts for this conversation.",
    zh: "不选则在全部知识库中查找。所选范围在本次对话中一直有效。",
  },
  scopeCount: { en: "{count} places", zh: "{count} 个位置" },
  askedIn: { en: "In {places}", zh: "范围：{places}" },
  collections: { en: "Collections", zh: "知识库" },
  documents: { en: "Documents", zh: "文档" },
  findDocument: { en: "Find a document by name", zh: "按名称查找文档" },
  moreMatch: {
    en: "{count} more match. Type more of the name.",
    zh: "还有 {count} 个匹配项，请输入更完整的名称。",
  },
  apply: { en: "Apply", zh: "应用" },

  searching: { en: "Searching the documents…", zh: "正在查找文档…" },
  reading: { en: "Reading the passages…", zh: "正在阅读段落…" },
  thinking: { en: "Thinking", zh: "思考过程" },
  stopped: { en: "This answer was not finished.", zh: "此回答未完成。" },
  askAgain: { en: "Ask again", zh: "重新提问" },
  quoted: {
    en: "Quoted from the documents, since no language model answered",
    zh: "语言模型未能作答，以上内容摘自文档",
  },
  summaryComing: {
    en: "This is an outline. The full summary is being written, and will take its place.",
    zh: "以上是提纲。完整的总结正在生成，完成后会显示在这里。",
  },
  sources: { en: "Sources", zh: "来源" },
  source: { en: "Source {number}: {name}", zh: "来源 {number}：{name}" },
  allSources: { en: "Show all {count}", zh: "显示全部 {count} 条" },
  helpful: { en: "Helpful", zh: "有帮助" },
  notHelpful: { en: "Not helpful", zh: "没帮助" },
  passedOn: {
    en: "Thank you. Trainers will see the question, but not who asked it.",
    zh: "谢谢。培训师会看到这个问题，但不会知道是谁问的。",
  },

  history: { en: "History", zh: "历史对话" },
  searchHistory: { en: "Search conversations", zh: "搜索对话" },
  noHistory: { en: "Your conversations will be listed here.", zh: "你的对话会显示在这里。" },
  everyones: { en: "Everyone's", zh: "所有人的对话" },
  rename: { en: "Rename", zh: "重命名" },
  title: { en: "Title", zh: "标题" },
  deleteTitle: { en: "Delete this conversation?", zh: "删除此对话？" },
  deleteMessage: {
    en: "“{title}” and its answers will be gone for good.",
    zh: "“{title}”及其中的回答将被永久删除。",
  },

  trace: { en: "How this was answered", zh: "回答过程" },
  promptTokens: { en: "Prompt tokens", zh: "提示词元数" },
  answerTokens: { en: "Answer tokens", zh: "回答词元数" },
  intent: { en: "Intent: {name}", zh: "意图：{name}" },
  hasEvidence: { en: "Evidence found", zh: "找到依据" },
  noEvidence: { en: "No evidence", zh: "没有依据" },
  document: { en: "Document", zh: "文档" },
  page: { en: "Page", zh: "页码" },
  score: { en: "Score", zh: "得分" },
  keywords: { en: "Keywords", zh: "关键词" },
  meaning: { en: "Meaning", zh: "语义" },
  prompt: { en: "What the model was sent", zh: "发送给模型的内容" },
});

export const stageNames = translated({
  rewrite: { en: "Rewriting", zh: "改写问题" },
  intent: { en: "Finding the intent", zh: "识别意图" },
  tool: { en: "Tools", zh: "调用工具" },
  calculation: { en: "Calculating", zh: "计算" },
  retrieval: { en: "Search", zh: "搜索" },
  evidence: { en: "Choosing passages", zh: "选取段落" },
  firstToken: { en: "First word", zh: "首字等待" },
  generation: { en: "Writing", zh: "生成回答" },
});
