import { translated } from "../lib/language.js";

export const words = translated({
  changePassword: { en: "Change password", zh: "修改密码" },
  forbidden: { en: "Your role cannot open this page", zh: "你的角色无法打开此页面" },
  goHome: { en: "Go to the home page", zh: "返回首页" },
  logIn: { en: "Log in", zh: "登录" },
  logOut: { en: "Log out", zh: "退出登录" },
  menu: { en: "Menu", zh: "菜单" },
  noPage: { en: "There is no such page", zh: "没有这个页面" },
  offline: { en: "ragq does not answer. Trying again…", zh: "无法连接到 ragq，正在重试…" },
  otherLanguage: { en: "中文", zh: "English" },
  skip: { en: "Skip to the content", zh: "跳到正文" },
});

export const groupNames = translated({
  knowledge: { en: "Knowledge", zh: "知识" },
  training: { en: "Training", zh: "培训" },
  system: { en: "System", zh: "系统" },
});
