import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { chooseFile } from "../backend/dialogs";
import { call } from "../backend/ipc";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { ErrorNote } from "../components/states";
import { attempt } from "../state/toast";
import { t } from "../locales";
import { formatDayAndTime, formatNumber } from "../locales/format";
import { Group, Row } from "../components/fields";

function ConfirmRestore({ file, onClose }: { file: string; onClose: () => void }): ReactNode {
  const restore = useMutation({ mutationFn: () => call("data_restore", { file }) });
  return (
    <Dialog
      title={t("data.restore.title")}
      onClose={onClose}
      footer={
        <>
          <Button onClick={onClose}>{t("common.cancel")}</Button>
          <Button variant="primary" busy={restore.isPending || restore.isSuccess} onClick={() => restore.mutate()}>
            {t("data.restore.confirm")}
          </Button>
        </>
      }
    >
      <p className="font-mono text-xs wrap-anywhere text-muted select-text">{file}</p>
      <p>{t("data.restore.explain")}</p>
      <ErrorNote error={restore.error} />
    </Dialog>
  );
}

/** The backups in the data folder, and restoring one of them or a file from elsewhere. */
export function Backups(): ReactNode {
  const backups = useQuery({ queryKey: ["settings", "backups"], queryFn: () => call("data_backups") });
  const [chosen, setChosen] = useState<string>();
  const size = (bytes: number): string =>
    formatNumber(Math.max(0.1, bytes / 1e6), { style: "unit", unit: "megabyte", maximumFractionDigits: 1 });
  return (
    <>
      <Group title={t("data.backups")} hint={t(backups.data?.length === 0 ? "data.backups.none" : "data.backups.hint")}>
        <Row label={t("data.restore.file")} hint={t("data.restore.file.hint")} error={backups.error ?? undefined}>
          <Button onClick={() => attempt(async () => setChosen(await chooseFile()))}>{t("common.choose")}</Button>
        </Row>
        {backups.data?.map(({ path, kind, made, bytes }) => (
          <Row key={path} label={formatDayAndTime(made)} hint={`${t(`data.kind.${kind}`)} · ${size(bytes)}`}>
            <Button onClick={() => setChosen(path)}>{t("data.restore")}</Button>
          </Row>
        ))}
      </Group>
      {chosen && <ConfirmRestore file={chosen} onClose={() => setChosen(undefined)} />}
    </>
  );
}
