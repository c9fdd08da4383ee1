import { translated } from "../../lib/language.js";

export const words = translated({
  again: { en: "Type it again", zh: "再输入一次" },
  apiKey: { en: "API key", zh: "API 密钥" },
  choosePassword: { en: "Choose a password", zh: "设置密码" },
  differ: { en: "The two passwords differ.", zh: "两次输入的密码不一致。" },
  firstPassword: {
    en: "Your first password works only once. Choose your own now.",
    zh: "初始密码只能使用一次，请现在设置自己的密码。",
  },
  forgotten: { en: "Forgotten your password?", zh: "忘记密码？" },
  forgottenHint: {
    en: "Ask a trainer or an administrator to reset it. An administrator can run this on the server:",
    zh: "请培训师或管理员为你重置。管理员本人可以在服务器上运行：",
  },
  firstVisit: { en: "Setting ragq up?", zh: "首次使用 ragq？" },
  firstVisitHint: {
    en: "The first administrator can be made only on the server itself, or with its API key. Open this page there as localhost, or run:",
    zh: "第一位管理员只能在服务器本机上或凭其 API 密钥创建。请在服务器上通过 localhost 打开此页面，或运行：",
  },
  logIn: { en: "Log in", zh: "登录" },
  newPassword: { en: "New password", zh: "新密码" },
  notAKey: { en: "That is not a key of this service.", zh: "这不是本服务的密钥。" },
  password: { en: "Password", zh: "密码" },
  passwordRule: { en: "At least 8 characters.", zh: "至少 8 个字符。" },
  passwordSet: { en: "Your password is set.", zh: "密码已设置。" },
  presentPassword: { en: "Present password", zh: "当前密码" },
  stay: { en: "Keep me logged in on this device", zh: "在此设备上保持登录" },
  useKey: { en: "Use an API key", zh: "使用 API 密钥" },
  usePassword: { en: "Use a password", zh: "使用密码" },
  username: { en: "Username", zh: "用户名" },
  wrong: { en: "The username or the password is wrong.", zh: "用户名或密码不正确。" },
});
