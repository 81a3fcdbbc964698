import { type ReactNode, useState } from "react";
import { chooseFolder } from "../backend/dialogs";
import { call } from "../backend/ipc";
import { Button } from "../components/Button";
import { ErrorNote, Note } from "../components/states";
import { attempt } from "../state/toast";
import { hasCode, t } from "../locales";
import { Backups } from "../settings/Backups";
import { useStatus } from "../state/status";

const UNWRITABLE = ["store.read_only", "store.disk_full", "base.disk_full"] as const;

/** Stands in for every screen while the database cannot be opened. */
export default function Recovery(): ReactNode {
  const { failure, data_dir } = useStatus();
  const [rescued, setRescued] = useState<string>();
  const rescue = async (): Promise<void> => {
    const folder = await chooseFolder();
    if (folder) setRescued(await call("data_rescue", { folder }));
  };
  return (
    <main className="h-full overflow-y-auto bg-surface">
      <div className="mx-auto flex max-w-160 flex-col gap-4 px-6 py-12">
        <h1 className="text-lg font-semibold">{t("recovery.title")}</h1>
        <ErrorNote error={failure} />
        <p className="font-mono text-xs wrap-anywhere text-muted select-text">{data_dir}</p>
        <div className="mb-4 flex gap-2">
          <Button variant="primary" onClick={() => call("app_restart")}>
            {t("common.retry")}
          </Button>
          <Button onClick={() => attempt(() => call("data_show_folder"))}>{t("data.folder.show")}</Button>
          {UNWRITABLE.some((code) => hasCode(failure, code)) && (
            <Button onClick={() => attempt(rescue)}>{t("recovery.rescue")}</Button>
          )}
        </div>
        {rescued && <Note>{t("recovery.rescued", { path: rescued })}</Note>}
        <Backups />
      </div>
    </main>
  );
}
