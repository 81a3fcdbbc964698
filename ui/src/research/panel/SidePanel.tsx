import { ArrowLeft, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Report } from "../../backend/types/research/Report";
import { Button, IconButton } from "../../components/Button";
import { t } from "../../locales";
import { Tab } from "../Tab";
import { AskPanel } from "./AskPanel";
import { ChecksPanel } from "./ChecksPanel";
import { Contents } from "./Contents";
import { Critique } from "./Critique";
import { ProgressPanel } from "./ProgressPanel";
import { SourcePanel } from "./SourcePanel";

export type TabName = "contents" | "checks" | "critique" | "ask" | "progress";
/** A tab, or the stored page behind a piece of evidence, with the tab that it took the place of. */
export type Panel = TabName | { evidence: number; from?: TabName };

export function tabsOf({ status, critique }: Report): TabName[] {
  if (status !== "done") return ["progress"];
  return ["contents", "checks", ...(critique.length > 0 ? (["critique"] as const) : []), "ask", "progress"];
}

interface SidePanelProps {
  report: Report;
  panel: Panel;
  onPanel: (panel: Panel | null) => void;
  onOpen: (evidence: number) => void;
  /** Brings the report's text into sight at once, in place of a diff or, on a phone, of this panel. */
  onRead: () => void;
  onStarted: (version: number) => Promise<void>;
}

export function SidePanel({ report, panel, onPanel, onOpen, onRead, onStarted }: SidePanelProps): ReactNode {
  const width = report.status === "done" ? "w-[42%] max-w-110 min-w-80" : "w-70";
  return (
    <div
      role="group"
      aria-label={t("panel.title")}
      className={`flex shrink-0 flex-col border-l bg-surface phone:absolute phone:inset-0 phone:z-10 phone:w-auto phone:max-w-none phone:border-0 ${width}`}
    >
      <div className="flex h-9 shrink-0 items-center border-b px-1 phone:h-11">
        {typeof panel === "string" ? (
          <div className="flex h-full min-w-0 overflow-x-auto [scrollbar-width:none] *:px-1.5 wide:*:px-2.5">
            {tabsOf(report).map((tab) => (
              <Tab key={tab} active={panel === tab} onClick={() => onPanel(tab)}>
                {t(`panel.${tab}`)}
              </Tab>
            ))}
          </div>
        ) : (
          <>
            {panel.from && (
              <Button variant="quiet" icon={ArrowLeft} onClick={() => onPanel(panel.from ?? null)}>
                {t(`panel.${panel.from}`)}
              </Button>
            )}
            <span className="px-3 font-medium">{t("panel.source", { number: panel.evidence })}</span>
          </>
        )}
        <IconButton icon={X} label={t("common.close")} className="ml-auto" onClick={() => onPanel(null)} />
      </div>
      {panel === "contents" && <Contents body={report.body ?? ""} onRead={onRead} />}
      {panel === "checks" && <ChecksPanel report={report} onRead={onRead} />}
      {panel === "critique" && <Critique points={report.critique} />}
      {panel === "ask" && <AskPanel report={report} onOpen={onOpen} onStarted={onStarted} />}
      {panel === "progress" && <ProgressPanel report={report} />}
      {typeof panel === "object" && <SourcePanel key={panel.evidence} report={report} evidence={panel.evidence} />}
    </div>
  );
}
