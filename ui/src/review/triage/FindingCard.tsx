/** A finding under its line. A dismissed one shrinks, and offers the change to `.hermes.yml`. */
import { useQuery } from "@tanstack/react-query";
import { Check, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { changeRepoSettings } from "../../backend/repositories";
import { call } from "../../backend/ipc";
import type { Finding } from "../../backend/types/review/Finding";
import type { Review } from "../../backend/types/review/Review";
import { Badge, Kbd } from "../../components/Badge";
import { Button } from "../../components/Button";
import { attempt, toast } from "../../state/toast";
import { t } from "../../locales";
import { LEVELS } from "../verdict";

export type Verb = "accept" | "edit" | "dismiss" | "reopen";

const KEYS = { accept: "a", edit: "e", dismiss: "d" } as const;

interface FindingCardProps {
  finding: Finding;
  review: Review;
  apart: boolean;
  selected: boolean;
  onSelect: () => void;
  onAct: (verb: Verb) => Promise<void>;
}

export function FindingCard({ finding, review, apart, selected, onSelect, onAct }: FindingCardProps): ReactNode {
  const { level, triage } = finding;
  const button = (verb: Verb): ReactNode => (
    <Button key={verb} variant="quiet" onClick={() => void attempt(() => onAct(verb))}>
      {t(`pr.${verb}`)}
      {selected && verb !== "reopen" && <Kbd keys={KEYS[verb]} />}
    </Button>
  );
  return (
    <div className="px-3 py-2">
      <article
        aria-label={finding.rule}
        aria-current={selected || undefined}
        onMouseDown={onSelect}
        className={`flex max-w-3xl flex-col gap-1.5 rounded-lg border bg-surface px-3 pt-2.5 pb-1.5 ${selected ? "border-accent ring-1 ring-accent" : ""}`}
      >
        <div className="flex flex-wrap items-center gap-1.5 text-xs text-muted">
          <Badge icon={LEVELS[level].icon} tone={triage.state === "dismissed" ? "muted" : LEVELS[level].tone}>
            {t(`pr.level.${level}`)}
          </Badge>
          <span className="font-mono wrap-anywhere select-text">{finding.rule}</span>
          <span className="flex-1 whitespace-nowrap">{t(`pr.found_by.${finding.found_by}`)}</span>
          {triage.state === "accepted" && <Badge icon={Check}>{t(finding.edited ? "pr.edited" : "pr.accepted")}</Badge>}
          {finding.posted && <Badge>{t("pr.posted")}</Badge>}
        </div>
        {triage.state === "dismissed" ? (
          <>
            <p className={`wrap-anywhere text-muted ${selected ? "" : "truncate"}`}>{finding.message}</p>
            {selected && <Offer finding={finding} review={review} />}
            <div className="-mr-1.5 flex items-center gap-2">
              <p className="min-w-0 flex-1 text-xs wrap-anywhere text-muted">
                {triage.teammate
                  ? t("pr.dismissed.by", { login: triage.teammate })
                  : [t("pr.did.dismiss"), triage.reason && t(`pr.reason.${triage.reason}`), triage.note]
                      .filter(Boolean)
                      .join(" · ")}
              </p>
              {button("reopen")}
            </div>
          </>
        ) : (
          <>
            {apart && <Code label={t("pr.line", { line: finding.line })} text={finding.code} />}
            <Prose text={finding.message} />
            {finding.fix && <Prose text={finding.fix} className="text-muted" />}
            {finding.suggestion !== null && <Code label={t("pr.suggestion")} text={finding.suggestion} />}
            <div className="-ml-2.5 flex flex-wrap">
              {([triage.state === "open" ? "accept" : "reopen", "edit", "dismiss"] as const).map(button)}
            </div>
          </>
        )}
      </article>
    </div>
  );
}

/** Text in which only `code` is marked up. */
function Prose({ text, className = "" }: { text: string; className?: string }): ReactNode {
  return (
    <p className={`leading-relaxed wrap-anywhere whitespace-pre-wrap select-text ${className}`}>
      {text.split(/`([^`\n]+)`/).map((part, index) =>
        index % 2 === 0 ? (
          part
        ) : (
          <code key={index} className="rounded bg-raised px-1 font-mono text-xs">
            {part}
          </code>
        ),
      )}
    </p>
  );
}

function Code({ label, text }: { label: string; text: string }): ReactNode {
  return (
    <figure className="rounded-md bg-raised px-2.5 py-1.5 text-xs">
      <figcaption className="text-muted">{label}</figcaption>
      <pre className="font-mono leading-5 wrap-anywhere whitespace-pre-wrap select-text">{text}</pre>
    </figure>
  );
}

/** The offer makes its card taller, often past the foot of the pane. */
const reveal = (element: HTMLElement | null): void => element?.scrollIntoView({ block: "nearest" });

function Offer({ finding, review }: { finding: Finding; review: Review }): ReactNode {
  const { data: offer } = useQuery({
    queryKey: ["review", review.id, "offer", finding.id],
    queryFn: () => call("review_config_offer", { id: finding.id }),
  });
  const [applied, setApplied] = useState(false);
  if (!offer) return null;
  const copy = (text: string) => () =>
    attempt(async () => {
      await navigator.clipboard.writeText(text);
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
