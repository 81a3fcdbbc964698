/** What a checked text draws beyond plain Markdown. `CitedText` answers the pointer for all of it. */
import { type ReactNode, useContext } from "react";
import type { ExtraProps } from "react-markdown";
import type { Extension } from "../../components/markdown/Markdown";
import { plainText } from "../../components/markdown/plain";
import { t } from "../../locales";
import { Diagram } from "../figures/Diagram";
import { FIGURES, sourceOf } from "../figures/extension";
import { isDoubted, VERDICTS } from "../words";
import { rehypeCitations, withoutMarks } from "./annotate";
import { CheckedTable } from "./CheckedTable";
import { CitationContext, numberOf } from "./citations";

// Inline, so that the full stop after a marker never starts a line.
const MARKER = "ml-0.5 rounded px-[5px] py-px align-[0.2em] text-[11px] leading-none font-medium tabular-nums";

function Marker(props: ExtraProps): ReactNode {
  const citations = useContext(CitationContext);
  const evidence = numberOf(props, "evidence") ?? 0;
  const data = { "data-marker": evidence, "data-sentence": numberOf(props, "claim") };
  // The unseen brackets keep copied text from reading "$52" and marker 1 as "$521".
  const label = (
    <>
      <span className="text-[0px]">[</span>
      {evidence}
      <span className="text-[0px]">]</span>
    </>
  );
  if (!citations) return <span className={`${MARKER} bg-raised text-muted`}>{label}</span>;
  if (!citations.known.has(evidence)) {
    return (
      <s {...data} className={`${MARKER} bg-raised text-danger`}>
        {label}
      </s>
    );
  }
  return (
    <a
      {...data}
      href={`#evidence-${evidence}`}
      draggable={false}
      aria-label={t("report.citation", { number: evidence })}
      className={`${MARKER} bg-selected text-accent outline-offset-1 hover:bg-accent hover:text-on-accent`}
    >
      {label}
    </a>
  );
}

function Sentence({ children, ...props }: ExtraProps & { children?: ReactNode }): ReactNode {
  const index = numberOf(props, "claim") ?? -1;
  const claim = useContext(CitationContext)?.claims[index];
  if (!claim || !isDoubted(claim)) return <span data-sentence={index}>{children}</span>;
  const colour = claim.verdict === "partly" ? "decoration-warning" : "decoration-danger";
  return (
    <span
      data-sentence={index}
      data-claim={index}
      className={`underline decoration-dotted underline-offset-4 ${colour}`}
    >
      {children}
    </span>
  );
}

function Flag(props: ExtraProps): ReactNode {
  const index = numberOf(props, "claim") ?? -1;
  const claim = useContext(CitationContext)?.claims[index];
  if (!claim || !isDoubted(claim)) return null;
  const { icon: Icon } = VERDICTS[claim.verdict];
  return (
    <button
      type="button"
      data-sentence={index}
      data-flag={index}
      aria-label={`${t(`claim.verdict.${claim.verdict}`)}: ${t("checks.why")}`}
      className={`mx-0.5 rounded align-[-0.1em] ${claim.verdict === "partly" ? "text-warning" : "text-danger"}`}
    >
      <Icon className="size-3.5" />
    </button>
  );
}

function FinishedDiagram(props: ExtraProps): ReactNode {
  return useContext(CitationContext) ? <Diagram source={sourceOf(props)} /> : <pre tabIndex={0}>{sourceOf(props)}</pre>;
}

export const CITATIONS: Extension = {
  prepare: FIGURES.prepare,
  rehypePlugins: [...FIGURES.rehypePlugins, rehypeCitations],
  components: {
    ...FIGURES.components,
    cite: Marker,
    span: Sentence,
    ins: Flag,
    figure: FinishedDiagram,
    table: CheckedTable,
  },
  plain: (text) => plainText(withoutMarks(text)),
};
