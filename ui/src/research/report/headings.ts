/** The headings of a report, read from its source, since a long one is never drawn whole. */
import { plainText } from "../../components/markdown/plain";

export interface Heading {
  level: number;
  text: string;
}

/** A fenced block, which is passed over, or a heading. */
const HEADING = /^[ \t]*(`{3,}(?!.*`)|~{3,})[^]*?(?:^[ \t]*\1|(?![^]))|^( {0,3}(#{1,6})[ \t]+)(\S.*)$/gm;

/** What stands in the heading with this index in a marked text. */
export function markOf(heading: number): string {
  return `\uf8f4${heading}\uf8f4`;
}

export function markHeadings(markdown: string): string {
  let count = 0;
  return markdown.replace(HEADING, (found, fence?: string, opening?: string, _?: string, text?: string) =>
    fence ? found : `${opening}${markOf(count++)} ${text}`,
  );
}

export function headingsOf(markdown: string): Heading[] {
  return [...markdown.matchAll(HEADING)].flatMap(([, fence, , hashes = "", text = ""]) =>
    fence ? [] : { level: hashes.length, text: plainText(text.replace(/ ?\[\d+\]| +#+ *$/g, "")) },
  );
}

/** The user's title in place of the one that the report was written with. */
export function retitled(markdown: string, title: string | undefined): string {
  if (title === undefined) return markdown;
  // The word joiner keeps a number in brackets from being read as a marker.
  const heading = `# ${title.replaceAll("[", "[\u2060").replace(/[!-/:-@[-`{-~]/g, (mark) => `&#${mark.charCodeAt(0)};`)}`;
  return markdown.startsWith("# ") ? markdown.replace(/.*/, () => heading) : markdown;
}
