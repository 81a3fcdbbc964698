/** Says once, beside the first reminder, that the app must be running, and offers the two ways round that. */
import type { ReactNode } from "react";
import { call, can } from "../backend/ipc";
import { Button } from "../components/Button";
import { Note } from "../components/states";
import { t } from "../locales";
import { navigate } from "../state/route";
import { setSetting, useSettings } from "../state/status";
import { attempt, toast } from "../state/toast";

const dismiss = (): Promise<unknown> => setSetting("memo.delivery_explained", true);

async function startAtLogin(): Promise<void> {
  await call("settings_start_at_login", { on: true });
  await dismiss();
  toast(t("memo.notice.starts"));
}

async function openFeishu(): Promise<void> {
  await dismiss();
  navigate("settings", "feishu");
}

export function DeliveryNotice(): ReactNode {
  if (useSettings().settings.memo.delivery_explained || !can("settings_start_at_login")) return null;
  return (
    <Note>
      {t("memo.notice")}
      <div className="mt-2 mb-1 flex flex-wrap gap-1.5">
        <Button onClick={() => void attempt(startAtLogin)}>{t("memo.notice.login")}</Button>
        <Button onClick={() => void attempt(openFeishu)}>{t("memo.notice.feishu")}</Button>
        <Button variant="quiet" onClick={() => void attempt(dismiss)}>
          {t("memo.notice.dismiss")}
        </Button>
      </div>
    </Note>
  );
}
