// Words that many screens use.
import { translated } from "./language.js";

export const common = translated({
  add: { en: "Add", zh: "添加" },
  all: { en: "All", zh: "全部" },
  allCollections: { en: "All collections", zh: "全部知识库" },
  actions: { en: "Actions", zh: "操作" },
  cancel: { en: "Cancel", zh: "取消" },
  close: { en: "Close", zh: "关闭" },
  collection: { en: "Collection", zh: "知识库" },
  copied: { en: "Copied.", zh: "已复制。" },
  copy: { en: "Copy", zh: "复制" },
  delete: { en: "Delete", zh: "删除" },
  download: { en: "Download", zh: "下载" },
  edit: { en: "Edit", zh: "编辑" },
  justNow: { en: "just now", zh: "刚刚" },
  name: { en: "Name", zh: "名称" },
  noMatch: { en: "Nothing matches", zh: "没有符合条件的内容" },
  noMatchHint: { en: "Try other words, or remove a filter.", zh: "请换个关键词，或去掉筛选条件。" },
  save: { en: "Save", zh: "保存" },
  saved: { en: "Saved.", zh: "已保存。" },
  search: { en: "Search", zh: "搜索" },
  soon: { en: "in under a minute", zh: "不到 1 分钟后" },
  status: { en: "Status", zh: "状态" },
  tryAgain: { en: "Try again", zh: "重试" },
  unreachable: {
    en: "ragq does not answer. Check your connection, or ask whoever runs it.",
    zh: "无法连接到 ragq。请检查网络，或联系管理员。",
  },
  unexpected: {
    en: "Something went wrong in the console. Reload the page.",
    zh: "控制台出错了，请刷新页面。",
  },
});

export const roleNames = translated({
  reader: { en: "Employee", zh: "员工" },
  editor: { en: "Trainer", zh: "培训师" },
  admin: { en: "Administrator", zh: "管理员" },
});
