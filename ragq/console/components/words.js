import { translated } from "../lib/language.js";

export const words = translated({
  chooseFile: { en: "Choose a file", zh: "选择文件" },
  chooseFiles: { en: "Choose files", zh: "选择文件" },
  chooseFolder: { en: "Choose a folder", zh: "选择文件夹" },
  couldNotLoad: { en: "This could not be loaded", zh: "加载失败" },
  loading: { en: "Loading…", zh: "加载中…" },
  next: { en: "Next", zh: "下一页" },
  notFound: { en: "This is not here", zh: "找不到该内容" },
  notFoundHint: {
    en: "It may have been moved or deleted, or it may not be yours to see.",
    zh: "它可能已被移动或删除，或者你没有查看权限。",
  },
  outOfDate: { en: "This may be out of date. {reason}", zh: "以下内容可能不是最新的。{reason}" },
  pages: { en: "Pages", zh: "分页" },
  previous: { en: "Previous", zh: "上一页" },
  range: { en: "{first}–{last} of {total}", zh: "第 {first}–{last} 项，共 {total} 项" },
  taskDone: { en: "Finished.", zh: "已完成。" },
  taskWaiting: { en: "Waiting to start…", zh: "等待开始…" },
});
