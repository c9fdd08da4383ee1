// The Markdown that answers use. Links and images stay text, so an answer can load nothing.
import { h } from "./dom.js";

const INLINE = /(`[^`]+`|\*\*[^*]+\*\*|\*[^*\s][^*]*\*|\[\d+\])/;
const ITEM = /^\s*(?:[-*•]|(\d+)[.)])\s+(.*)/;
const kindOf = (line) => (/^\s*\|.*\|/.test(line) ? "row" : ITEM.test(line) ? "item" : "text");

export function markdown(text, cite) {
  const inline = (line) => line.split(INLINE).map((part, index) => {
    if (index % 2 === 0) return part;
    if (part.startsWith("`")) return h("code", part.slice(1, -1));
    if (part.startsWith("**")) return h("strong", inline(part.slice(2, -2)));
    return part.startsWith("*") ? h("em", part.slice(1, -1)) : cite(Number(part.slice(1, -1))) ?? part;
  });

  const draw = {
    text: (lines) => lines.filter(Boolean).map((line) =>
      /^#+ /.test(line) ? h("p", h("strong", inline(line.replace(/^#+ /, "")))) : h("p", inline(line))),
    item(lines) {
      const start = lines[0].match(ITEM)[1];
      return h(start ? "ol" : "ul", { start }, lines.map((line) => h("li", inline(line.match(ITEM)[2]))));
    },
    row: (lines) => h(".scroll", h("table", lines.filter((line) => !/^[\s|:-]+$/.test(line)).map((line, index) =>
      h("tr", line.trim().replace(/^\||\|$/g, "").split(/(?<!\\)\|/).map((cell) => h(index ? "td" : "th", inline(cell))))))),
  };

  return text.split(/^```.*$/m).map((part, index) => {
    if (index % 2) return h("pre", part.trim());
    const groups = [];
    for (const line of part.split("\n")) {
      if (groups.at(-1)?.kind !== kindOf(line)) groups.push({ kind: kindOf(line), lines: [] });
      groups.at(-1).lines.push(line);
    }
    return groups.map(({ kind, lines }) => draw[kind](lines));
  });
}
