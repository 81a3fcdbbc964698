import type { ReactNode } from "react";
import { call } from "../backend/ipc";
import { Button } from "../components/Button";
import { attempt } from "../state/toast";
import { t } from "../locales";
import { useStatus } from "../state/status";
import { backUp, exportEverything } from "./dataActions";
import { Backups } from "./Backups";
import { Group, Row } from "../components/fields";

export default function DataSettings(): ReactNode {
  return (
    <>
      <Group hint={t("data.privacy")}>
        <Row label={t("data.folder")} hint={useStatus().data_dir}>
          <Button onClick={() => attempt(() => call("data_show_folder"))}>{t("data.folder.show")}</Button>
        </Row>
        <Row label={t("data.back_up")} hint={t("data.back_up.hint")}>
          <Button onClick={() => attempt(backUp)}>{t("data.back_up.button")}</Button>
        </Row>
        <Row label={t("data.export")} hint={t("data.export.hint")}>
          <Button onClick={() => attempt(exportEverything)}>{t("data.export.button")}</Button>
        </Row>
      </Group>
      <Backups />
    </>
  );
}
