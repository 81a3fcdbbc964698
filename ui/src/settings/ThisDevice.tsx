import { type ReactNode, useState } from "react";
import { unpair } from "../backend/http";
import { noticePermission } from "../backend/notices";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { Group, Row } from "../components/fields";
import { t } from "../locales";
import { attempt } from "../state/toast";

/** A browser's own settings. */
export function ThisDevice(): ReactNode {
  const [permission, setPermission] = useState(noticePermission);
  const [leaving, setLeaving] = useState(false);
  const leave = (): void => {
    setLeaving(false);
    void attempt(unpair);
  };
  return (
    <>
      <Group title={t("device.this")} hint={t("device.this.hint")}>
        <Row label={t("device.notices")} hint={t(`device.notices.${permission}`)}>
          {permission === "default" && (
            <Button onClick={() => attempt(async () => setPermission(await Notification.requestPermission()))}>
              {t("device.notices.allow")}
            </Button>
          )}
        </Row>
        <Row label={t("device.leave")} hint={t("device.leave.hint")}>
          <Button variant="danger" onClick={() => setLeaving(true)}>
            {t("device.leave.button")}
          </Button>
        </Row>
      </Group>
      {leaving && (
        <Dialog
          title={t("device.leave")}
          onClose={() => setLeaving(false)}
          footer={
            <>
              <Button onClick={() => setLeaving(false)}>{t("common.cancel")}</Button>
              <Button variant="danger" onClick={leave}>
                {t("device.leave.button")}
              </Button>
            </>
          }
        >
          <p>{t("device.leave.hint")}</p>
        </Dialog>
      )}
    </>
  );
}
