import type { ReactNode } from "react";
import { copyText } from "../backend/clipboard";
import type { Device } from "../backend/types/devices/Device";
import type { Pairing } from "../backend/types/devices/Pairing";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { QrCode } from "../components/QrCode";
import { ErrorNote, Note } from "../components/states";
import { useMutation } from "@tanstack/react-query";
import { t } from "../locales";

interface PairingDialogProps {
  pairing: Pairing;
  listed: Device | undefined;
  onClose: () => void;
}

export function PairingDialog({ pairing: { device, qr }, listed, onClose }: PairingDialogProps): ReactNode {
  const copy = useMutation({ mutationFn: copyText });
  const { hostname, origin } = new URL(device.url);
  const isOver = listed?.link_ends_at === null;
  return (
    <Dialog
      title={t("device.add")}
      onClose={onClose}
      footer={
        <>
          {!isOver && (
            <Button onClick={() => copy.mutate(device.url)}>
              {t(copy.isSuccess ? "common.copied" : "device.copy")}
            </Button>
          )}
          <Button variant="primary" onClick={onClose}>
            {t("common.close")}
          </Button>
        </>
      }
    >
      {isOver ? (
        <Note>{t(listed.last_used_at === null ? "device.link.over" : "device.paired", { name: listed.name })}</Note>
      ) : (
        <>
          {/^(127\.|\[::1\])/.test(hostname) && <Note tone="warning">{t("device.link.only_here")}</Note>}
          <QrCode rows={qr} label={t("device.qr")} />
          <p className="text-muted select-text">{t("device.link.how", { origin })}</p>
          <p className="text-center font-mono text-lg select-text">{device.code}</p>
          <ErrorNote error={copy.error} />
        </>
      )}
    </Dialog>
  );
}
