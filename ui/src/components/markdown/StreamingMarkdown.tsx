/** Markdown that is still being written. Only the tail is parsed again, so an update costs the same at any length. */
import { memo, type ReactNode } from "react";
import { Blocks, type Extension } from "./Markdown";
import { closeOpenMarks } from "./syntax";

interface SettledProps {
  settled: readonly string[];
  extension?: Extension;
}

const Settled = memo(function Settled({ settled, extension }: SettledProps): ReactNode {
  // One box of their own lets style and layout pass over them all while only the tail changes.
  return (
    settled.length > 0 && (
      <div className="settled">
        {settled.map((text, index) => (
          <Blocks key={index} text={text} extension={extension} />
        ))}
      </div>
    )
  );
});

interface StreamingProps extends SettledProps {
  tail: string;
  cursor: boolean;
  className?: string;
}

/** Takes the two parts of a `BlockStream`. */
export function StreamingMarkdown({ settled, tail, extension, cursor, className = "" }: StreamingProps): ReactNode {
  return (
    <div aria-busy={cursor} className={`markdown ${className}`}>
      <Settled settled={settled} extension={extension} />
      {/* Always there: were the settled box ever the last child, WebKit would restyle all that is in it. */}
      <div className="tail">
        <Blocks text={closeOpenMarks(tail)} extension={extension} />
      </div>
    </div>
  );
}
