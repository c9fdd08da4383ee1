import { translated } from "../../lib/language.js";

export const words = translated({
  home: { en: "Home", zh: "首页" },
});
