/**
 * The rows of a settings page. Each saves itself: text on Enter or on leaving, the rest at once. A setting
 * that this device may not change draws nothing, and neither does a group of such.
 */
import { type ReactNode, useState } from "react";
import type { Settings } from "../backend/types/settings/Settings";
import { Button } from "./Button";
import { Input, type Option, Select, Switch, TextArea } from "./inputs";
import { errorText, t } from "../locales";
import { canSet, setSetting, useSettings } from "../state/status";

export type SettingKey = { [S in keyof Settings]: `${S}.${keyof Settings[S] & string}` }[keyof Settings];

export function Group({ title, hint, children }: { title?: string; hint?: string; children: ReactNode }): ReactNode {
  return (
    <div className="flex flex-col gap-2 has-[>div:empty]:hidden">
      {title && <h3 className="font-semibold">{title}</h3>}
      {hint && <p className="-mt-1 text-muted">{hint}</p>}
      <div className="divide-y rounded-lg border">{children}</div>
    </div>
  );
}

interface Labelled {
  label: string;
  hint?: ReactNode;
}

export function Row({ label, hint, error, children }: Labelled & { error?: unknown; children: ReactNode }): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-x-4 gap-y-1.5 px-3 py-2.5">
      <div className="min-w-36 flex-1">
        <p>{label}</p>
        {hint && <p className="text-xs wrap-anywhere text-muted">{hint}</p>}
      </div>
      <div className="flex max-w-full items-center gap-2">{children}</div>
      {error !== undefined && (
        <p role="alert" className="w-full text-xs text-danger">
          {errorText(error)}
        </p>
      )}
    </div>
  );
}

interface Field {
  value: unknown;
  /** Says which environment variable decides this key, if one does. */
  overridden: string | undefined;
  error: unknown;
  save: (value: unknown) => Promise<boolean>;
}

export function useField(name: string): Field {
  const view = useSettings();
  const [error, setError] = useState<unknown>();
  const [section = "", field = ""] = name.split(".");
  const variable = view.overridden[name];
  return {
    value: (view.settings as unknown as Record<string, Record<string, unknown>>)[section]?.[field],
    overridden: variable && t("settings.overridden", { variable }),
    error,
    async save(value) {
      try {
        await setSetting(name, value);
        setError(undefined);
        return true;
      } catch (refusal) {
        setError(refusal);
        return false;
      }
    },
  };
}

interface TextFieldProps extends Labelled {
  name: SettingKey;
  placeholder?: string;
  /** Makes it a text area. */
  rows?: number;
  /** Offered while typing. */
  suggestions?: string[];
  /** Shows nothing in place of the stored value. */
  blank?: boolean;
}

/** For text, numbers and comma-separated lists. Emptied, it returns to its default. */
export function TextField({ name, label, hint, placeholder, rows, suggestions, blank }: TextFieldProps): ReactNode {
  const { value, overridden, error, save } = useField(name);
  const [typed, setTyped] = useState<string | null>(null);
  const commit = async (): Promise<void> => {
    if (typed !== null && (await save(typed.trim() || null))) setTyped((now) => (now === typed ? null : now));
  };
  const shared = {
    "aria-label": label,
    placeholder,
    disabled: Boolean(overridden),
    value: typed ?? (blank ? "" : Array.isArray(value) ? value.join(", ") : String(value ?? "")),
    onChange: (event: { target: { value: string } }) => setTyped(event.target.value),
    onBlur: commit,
  };
  if (!canSet(name)) return null;
  return (
    <Row label={label} hint={overridden ?? hint} error={error}>
      {rows ? (
        <TextArea rows={rows} className="w-72" {...shared} />
      ) : (
        <Input
          list={suggestions && name}
          onEnter={commit}
          className={typeof value === "number" ? "w-24 text-right" : "w-72"}
          {...shared}
        />
      )}
      {suggestions && (
        <datalist id={name}>
          {suggestions.map((suggestion) => (
            <option key={suggestion} value={suggestion} />
          ))}
        </datalist>
      )}
    </Row>
  );
}

export function SwitchField({ name, label, hint }: Labelled & { name: SettingKey }): ReactNode {
  const { value, error, save } = useField(name);
  if (!canSet(name)) return null;
  return (
    <Row label={label} hint={hint} error={error}>
      <Switch label={label} checked={value === true} onChange={save} />
    </Row>
  );
}

export function SelectField({
  name,
  label,
  hint,
  options,
}: Labelled & { name: SettingKey; options: Option<string>[] }): ReactNode {
  const { value, error, save } = useField(name);
  if (!canSet(name)) return null;
  return (
    <Row label={label} hint={hint} error={error}>
      <Select label={label} value={String(value)} options={options} onChange={save} className="w-44" />
    </Row>
  );
}

/** A secret can be set or removed, and never read back; the hint says where it is kept. */
export function SecretField({
  name,
  label,
  hint,
  placeholder,
}: Labelled & { name: string; placeholder?: string }): ReactNode {
  const place = useSettings().secrets[name];
  const { overridden, error, save } = useField(name);
  const [typed, setTyped] = useState("");
  const commit = async (): Promise<void> => {
    if (typed.trim() && (await save(typed))) setTyped("");
  };
  if (!canSet(name)) return null;
  return (
    <Row label={label} hint={overridden ?? (place ? t(`settings.secret.${place}`) : hint)} error={error}>
      <div className="flex w-72 gap-2">
        <Input
          type="password"
          aria-label={label}
          placeholder={place ? "••••••••" : placeholder}
          disabled={Boolean(overridden)}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
          onEnter={commit}
          onBlur={commit}
          className="flex-1"
        />
        {place && !overridden && <Button onClick={() => void save(null)}>{t("common.remove")}</Button>}
      </div>
    </Row>
  );
}
