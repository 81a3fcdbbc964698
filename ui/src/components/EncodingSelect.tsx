import type { ReactNode } from "react";
import { t } from "../locales";
import { Select } from "./inputs";

const LABELS = [
  "UTF-8",
  "GBK",
  "Big5",
  "UTF-16LE",
  "UTF-16BE",
  "Shift_JIS",
  "EUC-JP",
  "EUC-KR",
  "windows-1250",
  "windows-1251",
  "windows-1252",
  "windows-1253",
  "windows-1254",
  "KOI8-R",
];

interface EncodingSelectProps {
  /** Null leaves it to a guess. */
  value: string | null;
  onChange: (value: string | null) => void;
}

/** The window's `--encoding`. */
export function EncodingSelect({ value, onChange }: EncodingSelectProps): ReactNode {
  const options = [{ value: "", label: t("encoding.automatic") }, ...LABELS.map((label) => ({ value: label, label }))];
  return (
    <Select
      label={t("encoding.label")}
      value={value ?? ""}
      options={options}
      onChange={(label) => onChange(label || null)}
    />
  );
}
