import { X } from "lucide-react";
import type { ReactNode } from "react";
import type { Report } from "../../backend/types/research/Report";
import { IconButton } from "../../components/Button";
import { t } from "../../locales";
import { Tab } from "../Tab";
import type { Panel } from "../TaskView";
import { AskPanel } from "./AskPanel";
import { ChecksPanel } from "./ChecksPanel";
import { ProgressPanel } from "./ProgressPanel";
import { SourcePanel } from "./SourcePanel";

interface SidePanelProps {
  report: Report;
  panel: Panel;
  onPanel: (panel: Panel | null) => void;
  /** Brings back the report's text, in place of a diff. */
  onRead: () => void;
}

export function SidePanel({ report, panel, onPanel, onRead }: SidePanelProps): ReactNode {
  const done = report.status === "done";
  const tabs = done ? (["progress", "checks", "ask"] as const) : (["progress"] as const);
  const open = (evidence: number): void => onPanel({ evidence });
  return (
    <div
      role="group"
      aria-label={t("panel.title")}
      className={`flex shrink-0 flex-col border-l ${done ? "w-[42%] max-w-110" : "w-70"}`}
    >
      <div className="flex h-9 shrink-0 items-center border-b pr-2.5 pl-1.5">
        {tabs.map((tab) => (
          <Tab key={tab} active={panel === tab} onClick={() => onPanel(tab)}>
            {t(`panel.${tab}`)}
          </Tab>
        ))}
        {typeof panel === "object" && <Tab active>{`[${panel.evidence}]`}</Tab>}
        <IconButton icon={X} label={t("common.close")} className="ml-auto" onClick={() => onPanel(null)} />
      </div>
      {panel === "progress" && <ProgressPanel report={report} />}
      {panel === "checks" && <ChecksPanel report={report} onRead={onRead} />}
      {panel === "ask" && <AskPanel report={report} onOpen={open} />}
      {typeof panel === "object" && <SourcePanel key={panel.evidence} report={report} evidence={panel.evidence} />}
    </div>
  );
}
