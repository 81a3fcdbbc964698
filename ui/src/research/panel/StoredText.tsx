import { Fragment, type ReactNode, useMemo } from "react";
import { type Block, type Row, type Span, storedBlocks } from "./storedBlocks";

interface Props {
  text: string;
  quote: Span;
  /** The part to draw. A table that reaches into it keeps its header. */
  shown: Span;
}

const HEADINGS = ["h2", "h2", "h3", "h4", "h5", "h6"] as const;
/** Code in a line, or a note's mark. */
const INLINE = /`[^`\n]+`|\[\^[^\]\s]{1,12}\]/g;

const overlaps = (a: Span, b: Span): boolean => a.start < b.end && b.start < a.end;
const within = (a: Span, b: Span): Span => ({ start: Math.max(a.start, b.start), end: Math.min(a.end, b.end) });

/** A stored document with its headings, tables, lists and code, and the quote marked. Nothing in it is a link. */
export function StoredText({ text, quote, shown }: Props): ReactNode {
  const blocks = useMemo(() => storedBlocks(text), [text]);

  function marked(span: Span): ReactNode {
    if (span.start === span.end || !overlaps(span, quote)) return text.slice(span.start, span.end);
    const { start, end } = within(span, quote);
    return (
      <>
        {text.slice(span.start, start)}
        <mark className="rounded-sm bg-accent/25 box-decoration-clone py-0.5 text-text">{text.slice(start, end)}</mark>
        {text.slice(end, span.end)}
      </>
    );
  }

  function inline(span: Span): ReactNode {
    let at = span.start;
    const pieces = [...text.slice(span.start, span.end).matchAll(INLINE)].map(({ 0: found, index }) => {
      const [before, start] = [{ start: at, end: span.start + index }, span.start + index];
      at = start + found.length;
      return (
        <Fragment key={start}>
          {marked(before)}
          {found.startsWith("`") ? (
            <code>{marked({ start: start + 1, end: at - 1 })}</code>
          ) : (
            <sup className="text-muted">[{marked({ start: start + 2, end: at - 1 })}]</sup>
          )}
        </Fragment>
      );
    });
    return (
      <>
        {pieces}
        {marked({ start: at, end: span.end })}
      </>
    );
  }

  function row({ start, cells }: Row, Cell: "th" | "td"): ReactNode {
    return (
      <tr key={start}>
        {cells.map((cell) => (
          <Cell key={cell.start}>{inline(cell)}</Cell>
        ))}
      </tr>
    );
  }

  function draw(block: Block): ReactNode {
    const span = within(block, shown);
    switch (block.kind) {
      case "heading": {
        const Heading = HEADINGS[block.level - 1] ?? "h6";
        return <Heading>{inline(span)}</Heading>;
      }
      case "code":
        return <pre className="whitespace-pre-wrap">{marked(span)}</pre>;
      case "quotation":
        return <div className="border-l-3 pl-4 whitespace-pre-wrap">{inline(span)}</div>;
      case "item":
        return (
          <div className="my-1 flex gap-2" style={{ marginLeft: `${Math.min(block.indent, 16) / 2}em` }}>
            <span className="shrink-0 text-muted">{block.mark}</span>
            <span className="min-w-0 whitespace-pre-line">{inline(span)}</span>
          </div>
        );
      case "table":
        return (
          <div tabIndex={0} className="table-scroller">
            <table>
              {block.header.cells.some((cell) => cell.end > cell.start) && <thead>{row(block.header, "th")}</thead>}
              <tbody>{block.rows.filter((line) => overlaps(line, shown)).map((line) => row(line, "td"))}</tbody>
            </table>
          </div>
        );
      case "paragraph":
        return <p className="whitespace-pre-wrap">{inline(span)}</p>;
    }
  }

  return (
    <div className="markdown">
      {blocks
        .filter((block) => overlaps(block, shown))
        .map((block) => (
          <Fragment key={block.start}>{draw(block)}</Fragment>
        ))}
    </div>
  );
}
