import katex from "katex";
import "katex/dist/katex.min.css";
import { type ReactNode, useLayoutEffect, useRef } from "react";

export interface FormulaProps {
  tex: string;
  display: boolean;
}

/** KaTeX builds elements and sets their styles one by one, which the content security policy allows. */
export default function Formula({ tex, display }: FormulaProps): ReactNode {
  const box = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    try {
      katex.render(tex, element, { displayMode: display, strict: false, maxSize: 20 });
    } catch (error) {
      // What cannot be typeset is shown as it was written, with the cause on hover.
      element.replaceChildren(Object.assign(document.createElement("code"), { textContent: tex, title: `${error}` }));
    }
  }, [tex, display]);
  return (
    <span
      ref={box}
      data-formula
      tabIndex={display ? 0 : undefined}
      className={`relative wrap-normal ${display ? "block overflow-x-auto overflow-y-hidden" : ""}`}
    />
  );
}
