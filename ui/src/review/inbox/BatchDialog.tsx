/** "Review my open PRs": what it would cover and cost, before anything is sent. */
import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect } from "react";
import { call } from "../../backend/ipc";
import type { ReviewEstimate } from "../../backend/types/review/ReviewEstimate";
import { Badge } from "../../components/Badge";
import { Button, Spinner } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { ErrorNote, Loaded, Note } from "../../components/states";
import { attempt } from "../../state/toast";
import { errorText, t } from "../../locales";
import { formatCompact } from "../../locales/format";
import { setSetting, useSettings } from "../../state/status";
import { ModelOffer } from "../ModelOffer";
import { formatCost } from "../cost";
import { Running, useBatch } from "./BatchBar";
import { Size } from "./rows";
import { SignIn } from "./SignIn";

const SCOPE = { sections: null, repo: null, forks_by_rules: false };

export function BatchDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { review: settings } = useSettings().settings;
  const current = useBatch();
  const { data } = useQuery({ queryKey: ["review", "inbox"], queryFn: () => call("review_inbox") });
  const { mutate: refresh, isPending: refreshing } = useMutation({ mutationFn: () => call("review_refresh") });
  const estimate = useQuery({
    queryKey: ["review", "estimate"],
    queryFn: () => call("review_estimate", { scope: SCOPE }),
    placeholderData: keepPreviousData,
  });
  const start = useMutation({ mutationFn: () => call("review_start_batch", { scope: SCOPE }), onSuccess: onClose });
  const signedIn = data?.signed_in;
  useEffect(() => {
    if (signedIn) refresh();
  }, [signedIn, refresh]);

  if (signedIn === false || current?.state === "running") {
    return (
      <Dialog title={t("tray.review")} onClose={onClose}>
        {current?.state === "running" ? <Running current={current} /> : <SignIn />}
      </Dialog>
    );
  }
  const count = estimate.data?.pulls.filter(({ skip }) => skip === null).length ?? 0;
  const covered = data?.sections.filter(({ section }) => settings[`cover_${section}`]) ?? [];
  const problems = new Set(covered.flatMap((state) => state.problems.map(errorText)));
  return (
    <Dialog
      title={t("tray.review")}
      onClose={onClose}
      wide
      footer={
        <>
          <p role="status" className="flex min-w-0 flex-1 items-center gap-2 text-xs text-muted">
            {refreshing && <Spinner />}
            {refreshing ? t("pr.refreshing") : estimate.data && <Price estimate={estimate.data} />}
          </p>
          <Button onClick={onClose}>{t("common.cancel")}</Button>
          <Button data-autofocus variant="primary" busy={start.isPending} onClick={() => start.mutate()}>
            {count > 0 ? t("pr.batch.start", { count }) : t("pr.batch.look_again")}
          </Button>
        </>
      }
    >
      <div className="flex flex-wrap gap-x-5 gap-y-1">
        {data?.sections.map(({ section }) => (
          <label key={section} className="flex items-center gap-2">
            <input
              type="checkbox"
              checked={settings[`cover_${section}`]}
              onChange={({ target }) => void attempt(() => setSetting(`review.cover_${section}`, target.checked))}
            />
            {t(`pr.view.${section}`)}
            <span className="text-xs text-muted">
              {data.pulls.filter((pull) => pull.sections.includes(section)).length}
            </span>
          </label>
        ))}
      </div>
      <ErrorNote error={start.error} />
      {[...problems].map((problem) => (
        <Note key={problem} tone="warning">
          {problem}
        </Note>
      ))}
      <Loaded query={estimate}>{(planned) => <Planned estimate={planned} />}</Loaded>
      <p className="text-xs text-muted">{t("pr.batch.hint")}</p>
      <ModelOffer />
    </Dialog>
  );
}

function Price({ estimate: { model, tokens, cost } }: { estimate: ReviewEstimate }): ReactNode {
  const price = formatCost(cost);
  if (model === null) return t("pr.batch.free");
  return [t("pr.batch.estimate", { tokens: formatCompact(tokens), model }), price ?? t("pr.no_price")].join(" · ");
}

function Planned({ estimate }: { estimate: ReviewEstimate }): ReactNode {
  if (estimate.pulls.length === 0) return <p className="py-4 text-center text-muted">{t("pr.empty.title")}</p>;
  const pulls = [...estimate.pulls].sort((a, b) => Number(a.skip !== null) - Number(b.skip !== null));
  return (
    <ul tabIndex={0} aria-label={t("pr.list")} className="max-h-56 divide-y overflow-y-auto rounded-lg border">
      {pulls.map(({ pull, skip }) => (
        <li key={`${pull.repo}#${pull.number}`} className="flex h-8 items-center gap-3 px-3">
          <span className={`min-w-0 flex-1 truncate ${skip ? "text-muted" : ""}`}>{pull.title}</span>
          {skip && <Badge>{t(`pr.batch.skip.${skip}`)}</Badge>}
          <span className="max-w-52 truncate text-xs text-muted">{`${pull.repo}#${pull.number}`}</span>
          <span className="w-20 shrink-0 text-right">
            <Size pull={pull} />
          </span>
        </li>
      ))}
    </ul>
  );
}
