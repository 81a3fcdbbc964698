/** In turn: a link with its label, an escaped sign, what opens a line, and the marks of emphasis, code and cells. */
const MARKS =
  /!?\[([^\]\n]+)\]\([^)\s]*\)|\\([!-/:-@[-`{-~])|^ *(?:#{1,6} |[-*+] |\d+[.)] |> ?|[-|: ]{3,}$|\[[^\]\n]+\]: .*)|\*{2,}|\*(?=\S)|\b\*|~~|`+|\|/gm;

/** About the words that Markdown shows, at a small share of the cost of parsing it. */
export function plainText(markdown: string): string {
  return markdown.replace(MARKS, "$1$2");
}
