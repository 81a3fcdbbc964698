import { useQuery } from "@tanstack/react-query";
import { ArrowRight, Equal, UnfoldVertical } from "lucide-react";
import { type ReactNode, useState } from "react";
import { call } from "../../backend/ipc";
import type { ClaimChangeKind } from "../../backend/types/research/ClaimChangeKind";
import type { Comparison } from "../../backend/types/research/Comparison";
import type { DiffSpan } from "../../backend/types/research/DiffSpan";
import type { LineChange } from "../../backend/types/research/LineChange";
import type { LineKind } from "../../backend/types/research/LineKind";
import type { VersionSummary } from "../../backend/types/research/VersionSummary";
import { Button } from "../../components/Button";
import { Segmented, Select } from "../../components/inputs";
import { Empty, Loaded } from "../../components/states";
import { t } from "../../locales";
import { Page } from "./Page";

/** The chosen version against any other; at first, against the one that it was made from. */
export function CompareView({
  id,
  version,
  finished,
}: {
  id: number;
  version: number;
  finished: VersionSummary[];
}): ReactNode {
  const [chosen, setChosen] = useState<number | null>(null);
  // A re-run may word everything anew, and only its claims say what changed.
  const isRerun = finished.some((it) => it.version === version && it.kind === "follow_up" && !it.request);
  const [by, setBy] = useState<"lines" | "claims">(isRerun ? "claims" : "lines");
  const others = finished.map((summary) => summary.version).filter((other) => other !== version);
  const parent = finished.find((summary) => summary.version === version)?.parent;
  const other = [chosen, parent].find((wanted) => others.includes(wanted ?? 0)) ?? others[0] ?? version;
  const [from, to] = [Math.min(other, version), Math.max(other, version)];
  const query = useQuery({
    queryKey: ["research", id, "compare", from, to],
    queryFn: () => call("research_compare", { id, from, to }),
  });
  const picker = (
    <Select
      label={t("compare.with")}
      value={String(other)}
      options={others.map((number) => ({ value: String(number), label: `v${number}` }))}
      onChange={(value) => setChosen(Number(value))}
    />
  );
  const own = <span className="font-medium">{`v${version}`}</span>;
  return (
    <>
      <div className="flex shrink-0 items-center gap-2 border-b px-4 py-2">
        {other < version ? picker : own}
        <ArrowRight className="text-muted" />
        {other < version ? own : picker}
        <Segmented
          className="ml-auto"
          label={t("compare.by")}
          value={by}
          options={(["lines", "claims"] as const).map((value) => ({ value, label: t(`compare.by.${value}`) }))}
          onChange={setBy}
        />
      </div>
      <Loaded query={query}>
        {(comparison) =>
          comparison.lines.every(({ kind }) => kind === "same") ? (
            <Empty icon={Equal} title={t("compare.same")} />
          ) : (
            <Page key={by}>
              {by === "lines" ? <Lines comparison={comparison} /> : <Claims comparison={comparison} />}
            </Page>
          )
        }
      </Loaded>
    </>
  );
}

const LINES = {
  same: { sign: "", style: "text-muted" },
  removed: { sign: "−", style: "bg-danger/10" },
  added: { sign: "+", style: "bg-accent/10" },
};

function Line({ kind, spans }: { kind: LineKind; spans: DiffSpan[] }): ReactNode {
  if (spans.length === 0) return null;
  const word = ({ text, changed }: DiffSpan, index: number): ReactNode => {
    if (!changed) return text;
    return kind === "removed" ? (
      <del key={index} className="rounded-sm bg-danger/30 no-underline">
        {text}
      </del>
    ) : (
      <ins key={index} className="rounded-sm bg-accent/30 no-underline">
        {text}
      </ins>
    );
  };
  return (
    <div className={`flex py-1 pr-3 leading-6 ${LINES[kind].style}`}>
      <span className="w-7 shrink-0 text-center">{LINES[kind].sign}</span>
      <p className="min-w-0 flex-1 whitespace-pre-wrap wrap-anywhere select-text">{spans.map(word)}</p>
    </div>
  );
}

/** Unchanged lines shown on each side of a change. */
const CONTEXT = 1;

function Lines({ comparison: { lines } }: { comparison: Comparison }): ReactNode {
  const [unfolded, setUnfolded] = useState(false);
  const near = (index: number): boolean =>
    lines.slice(Math.max(0, index - CONTEXT), index + CONTEXT + 1).some(({ kind }) => kind !== "same");
  const shown = lines.map((_, index) => unfolded || near(index));
  const row = (line: LineChange, index: number): ReactNode => {
    if (shown[index]) return <Line key={index} {...line} />;
    if (shown[index - 1] === false) return null;
    const end = shown.indexOf(true, index);
    const count = (end < 0 ? lines.length : end) - index;
    if (count === 1) return <Line key={index} {...line} />;
    return (
      <Button
        key={index}
        variant="quiet"
        icon={UnfoldVertical}
        className="my-1 w-full bg-raised text-xs"
        onClick={() => setUnfolded(true)}
      >
        {t("compare.folded", { count })}
      </Button>
    );
  };
  return <div>{lines.map(row)}</div>;
}

const KINDS: ClaimChangeKind[] = ["figure_changed", "added", "dropped", "reworded"];

function Claims({ comparison: { claims, unchanged_claims } }: { comparison: Comparison }): ReactNode {
  const groups = KINDS.map((kind) => ({ kind, changes: claims.filter((change) => change.kind === kind) }));
  const counts = groups.map(({ kind, changes }) => `${t(`compare.${kind}`)} ${changes.length}`);
  return (
    <>
      <p className="text-xs text-muted">{[...counts, `${t("compare.unchanged")} ${unchanged_claims}`].join(" · ")}</p>
      {groups
        .filter(({ changes }) => changes.length > 0)
        .map(({ kind, changes }) => (
          <div key={kind} className="mt-2 flex flex-col gap-2">
            <h3 className="font-semibold">{t(`compare.${kind}`)}</h3>
            {changes.map((change, index) => (
              <div key={index} className="overflow-hidden rounded-md">
                {kind === "figure_changed" && (
                  <p className="bg-raised px-7 py-1 font-medium tabular-nums">
                    {[change.old_figures, change.new_figures].map((figures) => figures.join(", ") || "—").join(" → ")}
                  </p>
                )}
                <Line kind="removed" spans={change.old} />
                <Line kind="added" spans={change.new} />
              </div>
            ))}
          </div>
        ))}
    </>
  );
}
