import type { ReactNode } from "react";
import { call } from "../backend/ipc";
import { Button } from "../components/Button";
import { ErrorNote } from "../components/states";
import { attempt } from "../state/toast";
import { t } from "../locales";
import { Backups } from "../settings/Backups";
import { useStatus } from "../state/status";

/** Stands in for every screen while the database cannot be opened. */
export default function Recovery(): ReactNode {
  const { failure, data_dir } = useStatus();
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
        </div>
        <Backups />
      </div>
    </main>
  );
}
