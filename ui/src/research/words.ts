/** How the screen names and colours the core's states. */
import { CircleAlert, CircleCheck, CircleDashed, type LucideIcon, TriangleAlert } from "lucide-react";
import type { Depth } from "../backend/types/research/Depth";
import type { Phase } from "../backend/types/research/Phase";
import type { RatedClaim } from "../backend/types/research/RatedClaim";
import type { Report } from "../backend/types/research/Report";
import type { Source } from "../backend/types/research/Source";
import type { Support } from "../backend/types/research/Support";
import type { Usage } from "../backend/types/services/Usage";
import type { Tone } from "../components/Badge";
import { t } from "../locales";
import { formatCompact, formatNumber } from "../locales/format";

export const DEPTHS: Depth[] = ["quick", "standard", "deep"];
export const PHASES: Phase[] = ["plan", "research", "draft", "critique", "revise"];

export const VERDICTS: Record<Support, { tone: Tone; icon: LucideIcon; fill: string }> = {
  supported: { tone: "accent", icon: CircleCheck, fill: "bg-accent" },
  partly: { tone: "warning", icon: CircleAlert, fill: "bg-warning" },
  not_supported: { tone: "danger", icon: TriangleAlert, fill: "bg-danger" },
  not_checked: { tone: "muted", icon: CircleDashed, fill: "bg-divider" },
};

export function isDoubted({ verdict }: RatedClaim): boolean {
  return verdict === "partly" || verdict === "not_supported";
}

/** Code's reasons are worded in the window's language. The model's are in the report's. */
export function reasonOf({ verdict, check, missing, reason }: RatedClaim): string {
  const lacking = missing.map(({ kind, text }) => t(`claim.missing.${kind}`, { text }));
  if (lacking.length > 0) return lacking.join(t("claim.reason.separator"));
  if (verdict !== "not_checked") return reason;
  return t(`claim.reason.${check === "uncited" ? check : check === "matched" ? "figures_found" : "unjudged"}`);
}

/** The report's own language picks its fonts, whatever the window's. */
export function langOf({ language }: Report): string | undefined {
  return language === "zh" ? "zh-CN" : /^[a-z]{2}$/.test(language) ? language : undefined;
}

/** A site's name, or a file's. */
export function placeOf(url: string): string {
  try {
    const { protocol, hostname, pathname } = new URL(url);
    return ["file:", "upload:"].includes(protocol)
      ? decodeURIComponent(pathname.split("/").at(-1) ?? "")
      : hostname.replace(/^www\./, "");
  } catch {
    return url;
  }
}

export function titleOf(source: Source): string {
  return source.title || placeOf(source.url);
}

/** The tokens and the cost, each where there is any. */
export function spent(usage: Usage): string[] {
  const tokens = usage.input_tokens + usage.output_tokens;
  const parts = tokens > 0 ? [t("run.tokens", { tokens: (usage.estimated ? "≈" : "") + formatCompact(tokens) })] : [];
  if (usage.cost) parts.push(t("run.cost", { cost: formatNumber(usage.cost, { maximumSignificantDigits: 3 }) }));
  return parts;
}
