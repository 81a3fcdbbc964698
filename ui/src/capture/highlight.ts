import type { TextSpan } from "../backend/types/memos/TextSpan";

export interface Piece {
  text: string;
  marked: boolean;
}

/** `text` cut at the time words, which were found in `read`. Those that typing has since moved are left plain. */
export function highlight(text: string, read: string, spans: TextSpan[]): Piece[] {
  const pieces: Piece[] = [];
  let done = 0;
  for (const { start, end } of spans) {
    if (start < done || text.slice(start, end) !== read.slice(start, end)) continue;
    pieces.push({ text: text.slice(done, start), marked: false }, { text: text.slice(start, end), marked: true });
    done = end;
  }
  return [...pieces, { text: text.slice(done), marked: false }];
}
