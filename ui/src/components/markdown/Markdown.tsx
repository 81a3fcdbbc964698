/** Markdown from outside: it never becomes HTML, loads no image, and its links open in the system browser. */
import { memo, type ReactNode } from "react";
import ReactMarkdown, { type Components, type Options } from "react-markdown";
import remarkCjkFriendly from "remark-cjk-friendly";
import remarkGfm from "remark-gfm";
import { ExternalLink } from "../ExternalLink";
import { endBareAddresses, remarkTidy } from "./syntax";
import "./markdown.css";

/** What a screen adds to the dialect, such as citations. Define it at module level. */
export interface Extension {
  rehypePlugins: Options["rehypePlugins"];
  components: Components;
  /** Rewrites the source before it is parsed. */
  prepare?: (text: string) => string;
  /** Takes its own marks out of a text that is shown unparsed. */
  plain?: (text: string) => string;
}

// With a single tilde, 3~5天，7~9天 would be struck through.
const REMARK: Options["remarkPlugins"] = [[remarkGfm, { singleTilde: false }], remarkCjkFriendly, remarkTidy];

export function Table({ children }: { children?: ReactNode }): ReactNode {
  return (
    <div tabIndex={0} className="table-scroller">
      <table>{children}</table>
    </div>
  );
}

const COMPONENTS: Components = {
  a: ({ href = "", children }) => <ExternalLink href={href}>{children}</ExternalLink>,
  img: ({ alt }) => alt,
  input: ({ checked }) => (checked ? "☑" : "☐"),
  pre: ({ children }) => <pre tabIndex={0}>{children}</pre>,
  table: Table,
};

interface BlocksProps {
  text: string;
  extension?: Extension;
}

/** The elements alone, for a parent with the `markdown` class. */
export const Blocks = memo(function Blocks({ text, extension }: BlocksProps): ReactNode {
  return (
    <ReactMarkdown
      remarkPlugins={REMARK}
      rehypePlugins={extension?.rehypePlugins}
      components={{ ...COMPONENTS, ...extension?.components }}
    >
      {endBareAddresses(extension?.prepare?.(text) ?? text)}
    </ReactMarkdown>
  );
});

export function Markdown({ className = "", ...blocks }: BlocksProps & { className?: string }): ReactNode {
  return (
    <div className={`markdown ${className}`}>
      <Blocks {...blocks} />
    </div>
  );
}
