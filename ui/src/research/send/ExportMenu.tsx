import { Copy, Download, Share } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import type { Report } from "../../backend/types/research/Report";
import { IconButton } from "../../components/Button";
import { Menu } from "../../components/Menu";
import { t } from "../../locales";
import { type Action, useActions } from "../../state/actions";
import { copyReport, saveReport } from "./files";
import { removePaper } from "./print";
import { ShareDialog } from "./ShareDialog";

export function ExportMenu({ report, onChecks }: { report: Report; onChecks: () => void }): ReactNode {
  const [sharing, setSharing] = useState(false);
  useEffect(() => removePaper, [report.version]);
  const actions: Action[] = [
    { id: "research.share", title: t("share.action"), icon: Share, keys: "s", run: () => setSharing(true) },
    ...(["docx", "html", "markdown"] as const).map((format) => ({
      id: `research.export.${format}`,
      title: t(`report.export.${format}`),
      icon: Download,
      run: () => saveReport(report, format, "shown"),
    })),
    { id: "research.copy", title: t("report.copy"), icon: Copy, run: () => copyReport(report, "shown") },
  ];
  useActions(actions);
  return (
    <>
      <Menu trigger={<IconButton icon={Share} label={t("report.export")} />} actions={actions} />
      {sharing && <ShareDialog report={report} onChecks={onChecks} onClose={() => setSharing(false)} />}
    </>
  );
}
