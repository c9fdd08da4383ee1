// The console's language. It is fixed while the page lives, so words are plain constants.

const preferred = localStorage.getItem("language") ?? navigator.language;

/** @type {"en" | "zh"} */
export const language = preferred.startsWith("zh") ? "zh" : "en";

/** The locale for dates and numbers: the browser's own, if that is in the console's language. */
export const locale = navigator.language.startsWith(language) ? navigator.language : language;

export function switchLanguage() {
  localStorage.setItem("language", language === "zh" ? "en" : "zh");
  location.reload();
}

/**
 * The names in braces in a text.
 * @template {string} Text
 * @typedef {Text extends `${string}{${infer Name}}${infer Rest}` ? Name | Blanks<Rest> : never} Blanks
 */
/**
 * @template {string} Text
 * @typedef {[Blanks<Text>] extends [never] ? string
 *   : (values: Record<Blanks<Text>, string | number>) => string} Phrase
 */

/**
 * Choose each entry's text in the console's language.
 *
 * A text with blanks, such as "Delete {name}?", becomes a function of their values. In
 * "{count} file|{count} files", the first form is for a count of one.
 * @template {Record<string, {en: string, zh: string}>} const Entries
 * @param {Entries} entries
 * @returns {{[Key in keyof Entries]: Phrase<Entries[Key]["en"]>}}
 */
export function translated(entries) {
  const phrases = Object.entries(entries).map(([key, texts]) => [
    key,
    /\{\w+\}/.test(texts.en) ? withBlanks(texts[language]) : texts[language],
  ]);
  return Object.fromEntries(phrases);
}

/**
 * Give the word for a code that the server sent, or the code itself if it has none.
 * @param {Record<string, string>} words
 * @param {string} code
 */
export function wordFor(words, code) {
  return words[code] ?? code;
}

/** @param {string} text */
function withBlanks(text) {
  const [one = "", many = one] = text.split("|");
  return (/** @type {Record<string, string | number>} */ values) =>
    (values.count === 1 ? one : many).replace(
      /\{(\w+)\}/g,
      (_, name) => values[name]?.toLocaleString(locale) ?? "",
    );
}
