/** Text in the user's language. The core reads the same files, by the same rules. */
import type { DeskError } from "../backend/types/DeskError";
import type { Language } from "../backend/types/Language";
import type english from "./en";

export type TextKey = keyof typeof english;
type Params = Record<string, string | number>;

let language: Language = "en";
let dictionary: Record<string, string> = {};

/** The root is mounted anew after this, so `t` needs no hook. Never call `t` at module level. */
export async function loadLanguage(next: Language): Promise<void> {
  dictionary = (await (next === "zh" ? import("./zh") : import("./en"))).default;
  language = next;
  document.documentElement.lang = next === "zh" ? "zh-CN" : "en";
}

/** The locale for `Intl`: the system's own where it is of the chosen language. */
export function locale(): string {
  if (language === "zh") return "zh-CN";
  return /^en-[A-Z]{2}$/.test(navigator.language) ? navigator.language : "en-US";
}

function fill(key: string, params: Params): string {
  const template = (String(params.count) === "1" ? dictionary[`${key}.one`] : undefined) ?? dictionary[key] ?? key;
  return template.replace(/\{(\w+)\}/g, (whole, name: string) => String(params[name] ?? whole));
}

export function t(key: TextKey, params: Params = {}): string {
  return fill(key, params);
}

export function isDeskError(value: unknown): value is DeskError {
  return typeof value === "object" && value !== null && "code" in value && "params" in value;
}

type CodeIn<Key> = Key extends `error.${infer Code}` ? Code : never;
/** Tests in the core keep the `error.` keys equal to the faults that it has. */
export type ErrorCode = CodeIn<TextKey>;

export function hasCode(error: unknown, code: ErrorCode): boolean {
  return isDeskError(error) && error.code === code;
}

function word(value: unknown): string {
  if (Array.isArray(value)) return value.map(word).join(", ");
  return isDeskError(value) ? errorText(value) : String(value ?? "");
}

/** The cause and the next step, for anything that a call can reject with. */
export function errorText(error: unknown): string {
  if (!isDeskError(error)) return t("error.base.internal", { cause: String(error) });
  const params = Object.entries(error.params).map(([name, value]) => [name, word(value)]);
  return fill(`error.${error.code}`, Object.fromEntries(params) as Params);
}
