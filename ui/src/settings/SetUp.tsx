/** Offers to set up a missing service without leaving the screen that needs it. */
import { type ReactNode, useState } from "react";
import { can } from "../backend/ipc";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { Note } from "../components/states";
import { t } from "../locales";
import HermesSettings from "./HermesSettings";
import { Endpoint } from "./ModelSettings";
import SearchSettings from "./SearchSettings";

const FORMS = { model: <Endpoint section="model" />, search: <SearchSettings />, hermes: <HermesSettings /> };

export interface Lack {
  service: keyof typeof FORMS;
  /** What happens without it. */
  text: string;
}

/** Keep this mounted when nothing is missing: the dialog must outlast the first setting that it saves. */
export function SetUp({ missing }: { missing: Lack[] }): ReactNode {
  const [open, setOpen] = useState<Lack["service"]>();
  const close = (): void => {
    // A field saves itself on leaving, which closing with Escape would skip.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    setOpen(undefined);
  };
  if (!can("settings_set")) {
    return missing.map(({ service, text }) => <Note key={service}>{`${text} ${t("set_up.elsewhere")}`}</Note>);
  }
  return (
    <>
      {missing.map(({ service, text }) => (
        <Note key={service} action={<Button onClick={() => setOpen(service)}>{t(`set_up.${service}`)}</Button>}>
          {text}
        </Note>
      ))}
      {open && (
        <Dialog
          wide
          title={t(`set_up.${open}`)}
          onClose={close}
          footer={
            <Button variant="primary" onClick={close}>
              {t("set_up.done")}
            </Button>
          }
        >
          {FORMS[open]}
        </Dialog>
      )}
    </>
  );
}
