/** A report on paper: its clean export, drawn whole beside the window's own content, which printing hides. */
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { QueryClientProvider } from "@tanstack/react-query";
import { call, can } from "../../backend/ipc";
import type { Report } from "../../backend/types/research/Report";
import { type Extension, Markdown } from "../../components/markdown/Markdown";
import { queries } from "../../state/queries";
import { Diagram, drawingOf } from "../figures/Diagram";
import { FIGURES, Formula, sourceOf } from "../figures/extension";
import { diagramsOf, wrapFormulas } from "../figures/syntax";
import { langOf } from "../words";
import "./print.css";

const ON_PAPER: Extension = {
  ...FIGURES,
  components: { ...FIGURES.components, figure: (props) => <Diagram source={sourceOf(props)} onPaper /> },
};

let removeLast: (() => void) | undefined;

/** No event says reliably when a print dialog has done with the page, so it stays until the report is left. */
export function removePaper(): void {
  removeLast?.();
  removeLast = undefined;
}

export async function printReport(report: Report): Promise<void> {
  const text = await call("research_markdown", { id: report.id, version: report.version, marks: "left_out" });
  const drawings = diagramsOf(text).map((source) => queries.prefetchQuery(drawingOf(source, false)));
  await Promise.all([wrapFormulas(text) !== text && Formula.load(), ...drawings]);

  removePaper();
  const paper = Object.assign(document.createElement("div"), { id: "paper", lang: langOf(report) ?? "" });
  const [root, title] = [createRoot(document.body.appendChild(paper)), document.title];
  removeLast = () => {
    paper.remove();
    document.title = title;
    // React allows no unmounting while it is drawing another root.
    setTimeout(() => root.unmount());
  };
  flushSync(() =>
    root.render(
      <QueryClientProvider client={queries}>
        <Markdown text={text} extension={ON_PAPER} />
      </QueryClientProvider>,
    ),
  );
  // The PDF is named after it.
  document.title = paper.querySelector("h1")?.textContent ?? title;
  // Fonts are fetched once a layout needs them.
  paper.getBoundingClientRect();
  await document.fonts.ready;
  if (can("app_print")) await call("app_print");
  else print();
}
