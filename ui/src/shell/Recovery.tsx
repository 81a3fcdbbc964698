import type { ReactNode } from "react";
import { app, data } from "../backend/app";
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
          <Button variant="primary" onClick={app.restart}>
            {t("common.retry")}
          </Button>
          <Button onClick={() => attempt(data.showFolder)}>{t("data.folder.show")}</Button>
        </div>
        <Backups />
      </div>
    </main>
  );
}
