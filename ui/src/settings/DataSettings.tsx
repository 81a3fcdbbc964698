import type { ReactNode } from "react";
import { data } from "../backend/app";
import { Button } from "../components/Button";
import { attempt } from "../components/toast";
import { t } from "../locales";
import { useStatus } from "../shell/status";
import { backUp, exportEverything } from "./actions";
import { Backups } from "./Backups";
import { Group, Row } from "./fields";

export default function DataSettings(): ReactNode {
  return (
    <>
      <Group hint={t("data.privacy")}>
        <Row label={t("data.folder")} hint={useStatus().data_dir}>
          <Button onClick={() => attempt(data.showFolder)}>{t("data.folder.show")}</Button>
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
