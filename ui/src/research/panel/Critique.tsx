import { Check, CircleAlert, Search } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import type { CritiquePoint } from "../../backend/types/research/CritiquePoint";
import type { PointOutcome } from "../../backend/types/research/PointOutcome";
import { Badge } from "../../components/Badge";
import { t } from "../../locales";
import { Section, Sections } from "./Section";

const OUTCOMES = {
  fixed: { tone: "accent", icon: Check },
  researched: { tone: "info", icon: Search },
  unresolved: { tone: "warning", icon: CircleAlert },
} as const;

/** What was found wrong with the draft, and what became of each point. The unresolved come first. */
export function Critique({ points }: { points: CritiquePoint[] }): ReactNode {
  const withOutcome = (wanted: PointOutcome): CritiquePoint[] =>
    points.filter(({ outcome }) => (outcome ?? "unresolved") === wanted);
  const groups = (["unresolved", "researched", "fixed"] as const).filter((outcome) => withOutcome(outcome).length > 0);
  return (
    <Sections>
      <Section title={t("critique.title")}>
        <p className="text-xs text-muted">
          {groups.map((outcome) => `${t(`critique.outcome.${outcome}`)} ${withOutcome(outcome).length}`).join(" · ")}
        </p>
      </Section>
      {groups.flatMap(withOutcome).map(({ critic, problem, passage, query, outcome, note }, index) => (
        <Section key={index}>
          <div className="flex items-center gap-2 text-xs text-muted">
            <Badge {...OUTCOMES[outcome ?? "unresolved"]}>{t(`critique.outcome.${outcome ?? "unresolved"}`)}</Badge>
            {t(`critique.critic.${critic}`)}
          </div>
          <p className="select-text">{problem}</p>
          <dl className="grid grid-cols-[auto_1fr] gap-x-2 gap-y-1 text-xs select-text empty:hidden">
            {Object.entries({ passage, query, note }).map(
              ([name, text]) =>
                text && (
                  <Fragment key={name}>
                    <dt className="whitespace-nowrap text-muted">
                      {t(`critique.${name as "passage" | "query" | "note"}`)}
                    </dt>
                    <dd>{text}</dd>
                  </Fragment>
                ),
            )}
          </dl>
        </Section>
      ))}
    </Sections>
  );
}
