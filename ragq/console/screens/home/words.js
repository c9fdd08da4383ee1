import { translated } from "../../lib/language.js";

export const words = translated({
  home: { en: "Home", zh: "首页" },
  hello: { en: "Hello, {name}", zh: "你好，{name}" },
  welcome: { en: "Welcome to ragq", zh: "欢迎使用 ragq" },
  noneDue: { en: "No exams are due", zh: "没有待完成的考试" },
  noneDueHint: { en: "When you are given one, it appears here.", zh: "有新的考试时会显示在这里。" },
  dueUnknown: {
    en: "Your exams could not be loaded. {reason}",
    zh: "无法加载你的考试。{reason}",
  },
  recent: { en: "Recent conversations", zh: "最近的对话" },
  seeAll: { en: "See all", zh: "查看全部" },
  onlyQuotes: {
    en: "The language model is not available just now, so answers quote the documents.",
    zh: "语言模型暂时不可用，回答将直接摘自文档。",
  },

  state: { en: "State of the service", zh: "服务状态" },
  allWell: { en: "Everything is working", zh: "一切正常" },
  attention: { en: "Needs attention", zh: "需要处理" },
  running: { en: "Running", zh: "运行中" },
  ready: { en: "Ready", zh: "就绪" },
  down: { en: "Down", zh: "已停止" },
  missing: { en: "Missing", zh: "未安装" },
  unknown: { en: "Unknown", zh: "未知" },
  none: { en: "None yet", zh: "暂无" },
  failedCount: { en: "{count} failed", zh: "{count} 个失败" },
  service: { en: "Service", zh: "服务" },
  version: { en: "Version {version}", zh: "版本 {version}" },
  indexer: { en: "Reading documents", zh: "读取文档" },
  indexerDown: {
    en: "New files wait until it is back. If it stays down, run ragq doctor on the server.",
    zh: "恢复之前，新文件会一直等待。如果持续停止，请在服务器上运行 ragq doctor。",
  },
  examiner: { en: "Writing and marking exams", zh: "出题与评分" },
  examinerDown: {
    en: "Papers are saved, and are marked when it is back. If it stays down, run ragq doctor on the server.",
    zh: "答卷已保存，恢复后会继续评分。如果持续停止，请在服务器上运行 ragq doctor。",
  },
  watcher: { en: "Watching folders", zh: "监视文件夹" },
  watcherDown: {
    en: "Files that are copied into the folders are not noticed until it is back.",
    zh: "恢复之前，复制到文件夹中的文件不会被发现。",
  },
  model: { en: "Language model", zh: "语言模型" },
  documents: { en: "Documents", zh: "文档" },
  beingRead: { en: "{count} being read", zh: "{count} 个正在读取" },

  withoutModel: {
    en: "Until there is one, answers are quotations and exams are written by rule.",
    zh: "没有模型时，回答直接摘自文档，试题按规则生成。",
  },
  startOllama: {
    en: "Install Ollama from ollama.com on the server, and start it. This page notices by itself.",
    zh: "请在服务器上安装（ollama.com）并启动 Ollama，此页面会自动发现。",
  },
  downloadModel: { en: "Download {model}", zh: "下载 {model}" },
  downloadHint: {
    en: "Ollama fetches it from the internet once, and it may be several gigabytes. On an offline server, use ragq models import.",
    zh: "Ollama 会联网下载一次，可能有数 GB。离线服务器请使用 ragq models import。",
  },
  downloading: { en: "Downloading {model}", zh: "正在下载 {model}" },

  guide: { en: "Set up ragq", zh: "设置 ragq" },
  hideGuide: { en: "Hide", zh: "隐藏" },
  stepDone: { en: "Done", zh: "已完成" },
  documentsStep: { en: "Add documents", zh: "添加文档" },
  documentsHint: {
    en: "Try two sample handbooks, or upload your own files.",
    zh: "可以先试用两份示例手册，或上传你自己的文件。",
  },
  folderHint: {
    en: "Files that are copied into this folder are found too:",
    zh: "复制到此文件夹的文件也会被自动收录：",
  },
  addSamples: { en: "Add the samples", zh: "添加示例文档" },
  uploadOwn: { en: "Upload your own", zh: "上传自己的文件" },
  readingSamples: { en: "Reading the samples", zh: "正在读取示例文档" },
  trySample: { en: "Try it:", zh: "试一试：" },
  sampleQuestion: { en: "How many days of annual leave do I get?", zh: "年假有多少天？" },
  modelStep: { en: "Get a language model", zh: "获取语言模型" },
  adminStep: { en: "Create the first administrator", zh: "创建第一位管理员" },
  adminHint: {
    en: "Colleagues need accounts to ask questions and sit exams. Once yours exists, everyone must log in, on this machine too.",
    zh: "同事需要账号才能提问和参加考试。创建你的账号后，所有人都必须登录，在本机上也是如此。",
  },
  createAdmin: { en: "Create the account", zh: "创建账号" },
  yourName: { en: "Your name", zh: "你的姓名" },
  adminCreated: { en: "You are logged in as {name}.", zh: "你已以 {name} 的身份登录。" },
});
