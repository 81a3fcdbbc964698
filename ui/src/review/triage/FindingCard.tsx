/** A finding under its line. A dismissed one shrinks, and offers the change to `.hermes.yml`. */
import { useQuery } from "@tanstack/react-query";
import { Check, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { copyText } from "../../backend/clipboard";
import { changeRepoSettings } from "../../backend/repositories";
import { call } from "../../backend/ipc";
import type { Finding } from "../../backend/types/review/Finding";
import type { ReviewDetail } from "../../backend/types/review/ReviewDetail";
import { Badge } from "../../components/Badge";
import { Button } from "../../components/Button";
import { attempt, toast } from "../../state/toast";
import { t } from "../../locales";
import { LEVELS } from "../verdict";
import { Card, type CardFrame, Code, Prose } from "./Card";

interface FindingCardProps extends CardFrame {
  finding: Finding;
  review: ReviewDetail;
  apart: boolean;
  applied: boolean;
}

export function FindingCard({ finding, review, apart, applied, ...frame }: FindingCardProps): ReactNode {
  const { id, level, triage } = finding;
  const heading = (
    <>
      <Badge icon={LEVELS[level].icon} tone={triage.state === "dismissed" ? "muted" : LEVELS[level].tone}>
        {t(`pr.level.${level}`)}
      </Badge>
      <span className="font-mono wrap-anywhere select-text">{finding.rule}</span>
      <span className="flex-1 whitespace-nowrap">{t(`pr.found_by.${finding.found_by}`)}</span>
      {review.carried.includes(id) && <Badge>{t("pr.carried")}</Badge>}
      {review.restored.includes(id) && <Badge>{t("pr.restored")}</Badge>}
      {triage.state === "accepted" && (
        <Badge icon={Check}>{t(applied ? "pr.applied" : finding.edited ? "pr.edited" : "pr.accepted")}</Badge>
      )}
      {finding.posted && <Badge>{t("pr.posted")}</Badge>}
    </>
  );
  return (
    <Card {...frame} label={finding.rule} heading={heading}>
      {triage.state === "dismissed" ? (
        <>
          <p className={`wrap-anywhere text-muted ${frame.selected ? "" : "truncate"}`}>{finding.message}</p>
          {frame.selected && <Offer finding={finding} review={review} />}
          <p className="text-xs wrap-anywhere text-muted">
            {triage.teammate
              ? t("pr.dismissed.by", { login: triage.teammate })
              : [t("pr.did.dismiss"), triage.reason && t(`pr.reason.${triage.reason}`), triage.note]
                  .filter(Boolean)
                  .join(" · ")}
          </p>
        </>
      ) : (
        <>
          {apart && finding.code && <Code label={t("pr.line", { line: finding.line })} text={finding.code} />}
          <Prose text={finding.message} />
          {finding.fix && <Prose text={finding.fix} className="text-muted" />}
          {finding.suggestion !== null && <Code label={t("pr.suggestion")} text={finding.suggestion} />}
        </>
      )}
    </Card>
  );
}

/** The offer makes its card taller, often past the foot of the pane. */
const reveal = (element: HTMLElement | null): void => element?.scrollIntoView({ block: "nearest" });

function Offer({ finding, review }: { finding: Finding; review: ReviewDetail }): ReactNode {
  const { data: offer } = useQuery({
    queryKey: ["review", review.id, "offer", finding.id],
    queryFn: () => call("review_config_offer", { id: finding.id }),
  });
  const [applied, setApplied] = useState(false);
  if (!offer) return null;
  const copy = (text: string) => () =>
    attempt(async () => {
      await copyText(text);
      toast(t("common.copied"));
    });
  const { updated } = offer;
  const repo = review.pull?.repo;
  const isLocal = review.config_source === "defaults" || review.config_source === "local";
  const apply = async (name: string, config: string): Promise<void> => {
    const before = (await call("review_repo_settings", { repo: name })).config;
    await changeRepoSettings(name, { config });
    setApplied(true);
    toast(t("pr.offer.applied"), () => changeRepoSettings(name, { config: before }).then(() => setApplied(false)));
  };
  return (
    <>
      <Code label={t("pr.offer")} text={offer.snippet.trimEnd()} />
      <div ref={reveal} className="flex scroll-mb-24 flex-wrap gap-2">
        <Button icon={Copy} onClick={copy(offer.snippet)}>
          {t("common.copy")}
        </Button>
        {updated !== null && !isLocal && <Button onClick={copy(updated)}>{t("pr.offer.copy_file")}</Button>}
        {updated !== null && isLocal && repo && (
          <Button disabled={applied} onClick={() => void attempt(() => apply(repo, updated))}>
            {t("pr.offer.apply")}
          </Button>
        )}
      </div>
    </>
  );
}
