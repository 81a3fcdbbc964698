/** Well-known endpoints. Model names retire, so one from here is used only if the endpoint lists it. */
import type { TextKey } from "../locales";

export type Section = "model" | "embedding";

export interface Preset {
  label: TextKey;
  url: string;
  /** The suggested model for each section that the provider serves; empty for whichever it has. */
  names: Partial<Record<Section, string>>;
  /** Where its keys are made. */
  keys?: string;
  hint?: TextKey;
}

export const PRESETS: Preset[] = [
  {
    label: "preset.deepseek",
    url: "https://api.deepseek.com/v1",
    names: { model: "deepseek-flash" },
    keys: "https://platform.deepseek.com",
  },
  {
    label: "preset.openai",
    url: "https://api.openai.com/v1",
    names: { model: "gpt-6-luna", embedding: "text-embedding-3-small" },
    keys: "https://platform.openai.com",
  },
  {
    label: "preset.openrouter",
    url: "https://openrouter.ai/api/v1",
    names: { model: "openrouter/auto" },
    keys: "https://openrouter.ai",
  },
  {
    label: "preset.qwen",
    url: "https://dashscope.aliyuncs.com/compatible-mode/v1",
    names: { model: "qwen-plus", embedding: "text-embedding-v4" },
    keys: "https://bailian.console.aliyun.com",
  },
  {
    label: "preset.zhipu",
    url: "https://open.bigmodel.cn/api/paas/v4",
    names: { model: "glm-4-flash", embedding: "embedding-3" },
    keys: "https://open.bigmodel.cn",
  },
  {
    label: "preset.kimi",
    url: "https://api.moonshot.cn/v1",
    names: { model: "kimi-k3.1-pro" },
    keys: "https://platform.moonshot.cn",
  },
  {
    label: "preset.ollama",
    url: "http://127.0.0.1:11434/v1",
    names: { model: "", embedding: "" },
    hint: "preset.ollama.hint",
  },
  { label: "preset.lm_studio", url: "http://127.0.0.1:1234/v1", names: { model: "", embedding: "" } },
  { label: "preset.llama_cpp", url: "http://127.0.0.1:8080/v1", names: { model: "", embedding: "" } },
  { label: "preset.hermes", url: "http://127.0.0.1:8642/v1", names: { model: "" }, hint: "preset.hermes.hint" },
];

/** Host and port of an address as people type it. */
export function hostOf(address: string): string {
  return (
    address
      .replace(/^\w+:\/\//, "")
      .replace(/^localhost\b/, "127.0.0.1")
      .split("/")[0] ?? ""
  );
}

export function presetAt(address: string): Preset | undefined {
  return PRESETS.find((preset) => hostOf(preset.url) === hostOf(address));
}
