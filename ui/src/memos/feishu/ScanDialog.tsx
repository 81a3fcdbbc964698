/** Shows the QR code that makes the bot, and closes once Feishu has handed the app over. */
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { call } from "../../backend/ipc";
import type { FeishuScan } from "../../backend/types/feishu/FeishuScan";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { ExternalLink } from "../../components/ExternalLink";
import { QrCode } from "../../components/QrCode";
import { ErrorNote, Loading } from "../../components/states";
import { t } from "../../locales";

export function ScanDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [scan, setScan] = useState<FeishuScan>();
  const [error, setError] = useState<unknown>();
  const finished = useEffectEvent(onClose);
  useEffect(() => {
    if (error !== undefined) return;
    let current = true;
    const ask = (): void => {
      (scan ? call("feishu_poll_scan", { scan }) : call("feishu_scan")).then(
        (next) => current && (next ? setScan(next) : finished()),
        (cause: unknown) => current && setError(cause),
      );
    };
    const timer = setTimeout(ask, (scan?.wait_seconds ?? 0) * 1000);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [scan, error]);
  const again = (): void => {
    setScan(undefined);
    setError(undefined);
  };
  return (
    <Dialog title={t("feishu.setup.scan")} onClose={onClose}>
      {error !== undefined ? (
        <ErrorNote error={error} action={<Button onClick={again}>{t("common.retry")}</Button>} />
      ) : scan ? (
        <div className="flex flex-col items-center gap-3 text-center">
          <QrCode rows={scan.qr} label={t("feishu.setup.scan")} />
          <p>{t("feishu.setup.scan.hint")}</p>
          <ExternalLink href={scan.link}>{t("feishu.setup.link")}</ExternalLink>
        </div>
      ) : (
        <Loading />
      )}
    </Dialog>
  );
}
