import { Check, CircleAlert, Search } from "lucide-react";
import type { ReactNode } from "react";
import type { CritiquePoint } from "../../backend/types/research/CritiquePoint";
import { Badge } from "../../components/Badge";
import { t } from "../../locales";
import { Section } from "./Section";

const OUTCOMES = {
  fixed: { tone: "accent", icon: Check },
  researched: { tone: "info", icon: Search },
  unresolved: { tone: "warning", icon: CircleAlert },
} as const;

/** What Critique found in the draft, and what Revise did about each point. */
export function Critique({ points }: { points: CritiquePoint[] }): ReactNode {
  if (points.length === 0) return null;
  const open = points.filter(({ outcome }) => outcome === "unresolved").length;
  return (
    <Section title={t("critique.title")} aside={open > 0 ? t("critique.open", { count: open }) : undefined}>
      <ol className="flex flex-col gap-3 select-text">
        {points.map(({ critic, problem, passage, outcome, note }, index) => (
          <li key={index} className="flex flex-col gap-1">
            <p>{problem}</p>
            {passage && <p className="line-clamp-2 border-l-2 pl-2 text-xs text-muted">{passage}</p>}
            <div className="flex items-center gap-2 text-xs text-muted">
              {outcome && <Badge {...OUTCOMES[outcome]}>{t(`critique.outcome.${outcome}`)}</Badge>}
              {t(`critique.critic.${critic}`)}
            </div>
            {note && <p className="text-xs text-muted">{note}</p>}
          </li>
        ))}
      </ol>
    </Section>
  );
}
