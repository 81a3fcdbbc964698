/** Formulas and diagrams as an extension of Markdown. Their libraries are loaded when the first one is shown. */
import type { ReactNode } from "react";
import type { ExtraProps } from "react-markdown";
import { deferred } from "../../components/deferred";
import type { Extension } from "../../components/markdown/Markdown";
import { rehypeFigures, wrapFormulas } from "./syntax";

export const Formula = deferred(() => import("./Formula"));

function WrappedFormula({ node }: ExtraProps): ReactNode {
  return <Formula tex={String(node?.properties.tex)} display={node?.properties.display === "block"} />;
}

export function sourceOf({ node }: ExtraProps): string {
  return String(node?.properties.source);
}

/** `figure` is left to the screen, which knows whether a diagram is finished, and what it is drawn on. */
export const FIGURES = {
  prepare: wrapFormulas,
  rehypePlugins: [rehypeFigures],
  components: { var: WrappedFormula },
} satisfies Extension;
