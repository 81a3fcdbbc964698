import { useMutation } from "@tanstack/react-query";
import { Copy, FileCode, FileText, Printer } from "lucide-react";
import type { ReactNode } from "react";
import type { Report } from "../../backend/types/research/Report";
import type { Support } from "../../backend/types/research/Support";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { ErrorNote, Note } from "../../components/states";
import { t } from "../../locales";
import { copyReport, saveReport } from "./files";
import { printReport } from "./print";

interface ShareDialogProps {
  report: Report;
  onChecks: () => void;
  onClose: () => void;
}

/** What is shared has no marks, so this says first what they would have shown. */
export function ShareDialog({ report, onChecks, onClose }: ShareDialogProps): ReactNode {
  const sending = useMutation({ mutationFn: (work: Promise<void>) => work, onSuccess: onClose });
  const cited = report.claims.filter(({ check }) => check !== "uncited");
  const remarks = (["not_supported", "partly", "not_checked"] satisfies Support[]).flatMap((verdict) => {
    const count = cited.filter((claim) => claim.verdict === verdict).length;
    return count > 0 ? t(`share.${verdict}`, { count }) : [];
  });
  const ways = [
    { name: "docx", icon: FileText, send: () => saveReport(report, "docx", "left_out") },
    { name: "pdf", icon: Printer, send: () => printReport(report) },
    { name: "html", icon: FileCode, send: () => saveReport(report, "html", "left_out") },
    { name: "copy", icon: Copy, send: () => copyReport(report, "left_out") },
  ] as const;
  const review = (): void => {
    onClose();
    onChecks();
  };
  return (
    <Dialog title={t("share.title")} onClose={onClose}>
      {remarks.length > 0 ? (
        <Note tone="warning" action={<Button onClick={review}>{t("share.review")}</Button>}>
          {remarks.map((remark) => (
            <p key={remark}>{remark}</p>
          ))}
        </Note>
      ) : (
        <Note>{t(cited.length > 0 ? "share.supported" : "share.uncited")}</Note>
      )}
      <p className="text-muted">{t("share.hint")}</p>
      <div className="grid grid-cols-2 gap-2">
        {ways.map(({ name, icon, send }) => (
          <Button key={name} icon={icon} disabled={sending.isPending} onClick={() => sending.mutate(send())}>
            {t(`share.${name}`)}
          </Button>
        ))}
      </div>
      <ErrorNote error={sending.error} />
    </Dialog>
  );
}
