import { type ReactNode, useState } from "react";
import { call } from "../backend/ipc";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { attempt, toast } from "../state/toast";
import { t } from "../locales";

/** The one change to memos that cannot be undone, so the one that asks first. */
export function EmptyTrash({ disabled }: { disabled: boolean }): ReactNode {
  const [asking, setAsking] = useState(false);
  const close = (): void => setAsking(false);
  const empty = (): void => {
    close();
    void attempt(async () => toast(t("memo.emptied", { count: await call("memo_empty_trash") })));
  };
  const footer = (
    <>
      <Button data-autofocus onClick={close}>
        {t("common.cancel")}
      </Button>
      <Button variant="danger" onClick={empty}>
        {t("memo.trash.confirm")}
      </Button>
    </>
  );
  return (
    <div className="flex items-center justify-between gap-2 pl-1">
      <p className="text-xs text-muted">{t("memo.trash.hint")}</p>
      <Button disabled={disabled} onClick={() => setAsking(true)}>
        {t("memo.trash.empty")}
      </Button>
      {asking && (
        <Dialog title={t("memo.trash.empty")} onClose={close} footer={footer}>
          <p>{t("memo.trash.warning")}</p>
        </Dialog>
      )}
    </div>
  );
}
