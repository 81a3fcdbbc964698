/** Finds the web addresses in a memo. */

export interface TextOrLink {
  text: string;
  href?: string;
}

// Chinese text follows an address without a space, so one ends at the first character that is not ASCII.
const ADDRESS = /(?:https?:\/\/|\bwww\.)[\w\-.~:/?#[\]@!$&'()*+,;=%]+/gi;

/** Without the punctuation of the sentence around it. A bracket stays if the address itself opened it. */
function trimmed(address: string): string {
  let end = address.length;
  for (; end > 0; end--) {
    const last = address.charAt(end - 1);
    const opener = { ")": "(", "]": "[" }[last];
    if (opener ? address.includes(opener) : !".,;:!?'".includes(last)) break;
  }
  return address.slice(0, end);
}

export function splitLinks(content: string): TextOrLink[] {
  const pieces: TextOrLink[] = [];
  let done = 0;
  for (const match of content.matchAll(ADDRESS)) {
    const text = trimmed(match[0]);
    pieces.push({ text: content.slice(done, match.index) }, { text, href: text.replace(/^www\./i, "https://$&") });
    done = match.index + text.length;
  }
  return [...pieces, { text: content.slice(done) }];
}
