import { useQuery } from "@tanstack/react-query";
import { type KeyboardEvent, type ReactNode, useState } from "react";
import { call, inBrowser } from "../backend/ipc";
import { Button } from "../components/Button";
import { isMac, keyLabel } from "../state/keyboard";
import { Note } from "../components/states";
import { t } from "../locales";
import { useStatus } from "../state/status";
import { Group, Row, SelectField, SwitchField, useField } from "../components/fields";
import { StartAtLoginField } from "./StartAtLoginField";
import { ThisDevice } from "./ThisDevice";

/** The shortcut that a key press spells, once it has a modifier and a key. */
function shortcutOf(event: KeyboardEvent): string | null {
  if (["Control", "Shift", "Alt", "Meta", "Super"].includes(event.key)) return null;
  if (!event.ctrlKey && !event.altKey && !event.metaKey) return null;
  const held = {
    [isMac ? "Ctrl" : "CmdOrCtrl"]: event.ctrlKey,
    Super: event.metaKey,
    Alt: event.altKey,
    Shift: event.shiftKey,
  };
  return [...Object.keys(held).filter((name) => held[name]), event.code.replace(/^(Key|Digit)/, "")].join("+");
}

function ShortcutField(): ReactNode {
  const { value, error, save } = useField("general.shortcut");
  const [recording, setRecording] = useState(false);
  const record = (event: KeyboardEvent): void => {
    if (!recording || event.key === "Tab") return;
    event.preventDefault();
    const shortcut = shortcutOf(event);
    if (shortcut) void save(shortcut);
    if (shortcut || event.key === "Escape") setRecording(false);
  };
  const current = value ? keyLabel(String(value)) : t("settings.shortcut.none");
  return (
    <Row label={t("settings.shortcut")} hint={t("settings.shortcut.hint")} error={error}>
      {Boolean(value) && (
        <Button variant="quiet" onClick={() => void save("")}>
          {t("common.remove")}
        </Button>
      )}
      <Button
        className="min-w-44"
        onClick={(event) => {
          // WebKit does not focus a button that is clicked.
          event.currentTarget.focus();
          setRecording(true);
        }}
        onKeyDown={record}
        onBlur={() => setRecording(false)}
      >
        {recording ? t("settings.shortcut.press") : current}
      </Button>
    </Row>
  );
}

function Desktop(): ReactNode {
  const { shortcut_problem: problem } = useStatus();
  const tray = useQuery({ queryKey: ["settings", "tray"], queryFn: () => call("app_has_tray") });
  return (
    <>
      <Group>
        <ShortcutField />
        <SwitchField name="general.reminder_sound" label={t("settings.sound")} hint={t("settings.sound.hint")} />
        <StartAtLoginField />
      </Group>
      {problem && <Note tone="warning">{t(`settings.shortcut.${problem}`)}</Note>}
      {tray.data === false && <Note tone="warning">{t("settings.no_tray")}</Note>}
    </>
  );
}

export default function GeneralSettings(): ReactNode {
  const { version } = useStatus();
  return (
    <>
      <Group>
        <SelectField
          name="general.language"
          label={t("settings.language")}
          options={(["system", "zh", "en"] as const).map((value) => ({
            value,
            label: t(`settings.language.${value}`),
          }))}
        />
        <SelectField
          name="general.theme"
          label={t("settings.theme")}
          options={(["system", "dark", "light"] as const).map((value) => ({
            value,
            label: t(`settings.theme.${value}`),
          }))}
        />
      </Group>
      {inBrowser ? <ThisDevice /> : <Desktop />}
      <p className="text-xs text-muted select-text">{t("settings.version", { version })}</p>
    </>
  );
}
