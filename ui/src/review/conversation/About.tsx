/** A pull request's checks, description and discussion. Each opens and closes, and stays as it was left. */
import type { UseQueryResult } from "@tanstack/react-query";
import {
  ChevronRight,
  CircleCheck,
  CircleDashed,
  CircleHelp,
  CircleMinus,
  CircleX,
  type LucideIcon,
} from "lucide-react";
import type { ReactNode } from "react";
import type { CheckState } from "../../backend/types/review/CheckState";
import type { Conversation } from "../../backend/types/review/Conversation";
import { Badge, type Tone } from "../../components/Badge";
import { Button } from "../../components/Button";
import { ExternalLink } from "../../components/ExternalLink";
import { Note } from "../../components/states";
import { errorText, t } from "../../locales";
import { useKept } from "../../state/kept";
import { GithubText, Said, visible } from "./Said";

const CHECKS: Record<CheckState, { icon: LucideIcon; tone: Tone }> = {
  failed: { icon: CircleX, tone: "danger" },
  running: { icon: CircleDashed, tone: "warning" },
  unknown: { icon: CircleHelp, tone: "muted" },
  passed: { icon: CircleCheck, tone: "accent" },
  skipped: { icon: CircleMinus, tone: "muted" },
};

export function About({ query }: { query: UseQueryResult<Conversation> }): ReactNode {
  const { data } = query;
  const problems = query.isError ? [query.error] : (data?.problems ?? []);
  const description = visible(data?.description ?? "");
  return (
    <>
      {problems.map((problem, index) => (
        <Note
          key={index}
          tone="warning"
          action={
            <Button busy={query.isFetching} onClick={() => void query.refetch()}>
              {t("common.retry")}
            </Button>
          }
        >
          {errorText(problem)}
        </Note>
      ))}
      {query.isLoading && <p className="text-xs text-muted">{t("pr.refreshing")}</p>}
      {data && (
        <div className="divide-y overflow-hidden rounded-lg border">
          <Checks conversation={data} />
          <Part name="description" title={t("pr.description")} open gist={description ? "" : t("pr.description.none")}>
            {description && <GithubText text={description} />}
          </Part>
          {data.messages.length > 0 && <Discussion conversation={data} />}
        </div>
      )}
    </>
  );
}

interface PartProps {
  name: string;
  title: string;
  /** What shows beside the title. */
  gist: ReactNode;
  open?: boolean;
  children: ReactNode;
}

function Part({ name, title, gist, open: initially = false, children }: PartProps): ReactNode {
  const [open, setOpen] = useKept(`review.about.${name}`, initially);
  return (
    <div>
      <button
        type="button"
        aria-expanded={open && Boolean(children)}
        onClick={() => setOpen(!open)}
        className="flex min-h-8 w-full flex-wrap items-center gap-x-2 gap-y-1 px-3 py-1 text-left outline-offset-[-2px] hover:bg-raised phone:min-h-11"
      >
        <ChevronRight className={`text-muted ${children ? "" : "opacity-30"} ${open && children ? "rotate-90" : ""}`} />
        <span className="font-medium">{title}</span>
        <span className="flex flex-wrap items-center gap-1.5 text-xs text-muted">{gist}</span>
      </button>
      {open && children && <div className="flex flex-col gap-2.5 px-3 pt-0.5 pb-2.5">{children}</div>}
    </div>
  );
}

function Checks({ conversation: { checks, checks_complete: complete } }: { conversation: Conversation }): ReactNode {
  const badge = (state: CheckState, text: string): ReactNode => (
    // While some are unread, those that passed vouch for nothing.
    <Badge key={state} icon={CHECKS[state].icon} tone={state === "passed" && !complete ? "muted" : CHECKS[state].tone}>
      {text}
    </Badge>
  );
  const counts = [...new Set(checks.map(({ state }) => state))].map((state) =>
    badge(state, t(`pr.checks.${state}`, { count: checks.filter((check) => check.state === state).length })),
  );
  const gist = (
    <>
      {counts}
      {complete ? checks.length === 0 && t("pr.checks.none") : t("pr.checks.unread")}
    </>
  );
  return (
    <Part name="checks" title={t("finish.checks")} gist={gist}>
      {checks.length > 0 &&
        checks.map(({ name, state, detail, url }, index) => (
          <p key={index} className="flex items-start gap-2 wrap-anywhere">
            {badge(state, t(`finish.check.${state}`))}
            <span className="min-w-0">
              <ExternalLink href={url ?? ""} className="underline underline-offset-2">
                {name}
              </ExternalLink>
              {detail && <span className="text-muted">{` · ${detail}`}</span>}
            </span>
          </p>
        ))}
    </Part>
  );
}

function Discussion({ conversation: { messages } }: { conversation: Conversation }): ReactNode {
  // A person's later verdict replaces their earlier one.
  const verdicts = new Map(messages.flatMap(({ author, verdict }) => (verdict ? [[author, verdict] as const] : [])));
  const gist = (
    <>
      {messages.length}
      {[...verdicts].map(([author, verdict]) => (
        <Badge key={author} tone={verdict === "approve" ? "accent" : "warning"}>
          {`${author} ${t(`finish.said.${verdict}`)}`}
        </Badge>
      ))}
    </>
  );
  return (
    <Part name="discussion" title={t("finish.discussion")} gist={gist}>
      {messages.map((message, index) => (
        <Said key={index} message={message} />
      ))}
    </Part>
  );
}
