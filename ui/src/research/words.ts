/** How the screen names and colours the core's states. */
import {
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleHelp,
  CircleMinus,
  type LucideIcon,
  TriangleAlert,
} from "lucide-react";
import type { Claim } from "../backend/types/research/Claim";
import type { ClaimState } from "../backend/types/research/ClaimState";
import type { Depth } from "../backend/types/research/Depth";
import type { Phase } from "../backend/types/research/Phase";
import type { Source } from "../backend/types/research/Source";
import type { Verdict } from "../backend/types/research/Verdict";
import type { Usage } from "../backend/types/services/Usage";
import type { Tone } from "../components/Badge";
import { t } from "../locales";
import { formatCompact, formatNumber } from "../locales/format";

export const DEPTHS: Depth[] = ["quick", "standard", "deep"];
export const PHASES: Phase[] = ["plan", "research", "draft", "critique", "revise"];

export const CLAIM_STATES: Record<ClaimState, { tone: Tone; icon: LucideIcon; fill: string }> = {
  matched: { tone: "accent", icon: CircleCheck, fill: "bg-accent" },
  unchecked: { tone: "info", icon: CircleDashed, fill: "bg-info" },
  mismatch: { tone: "danger", icon: TriangleAlert, fill: "bg-danger" },
  unknown_source: { tone: "warning", icon: CircleHelp, fill: "bg-warning" },
  uncited: { tone: "muted", icon: CircleMinus, fill: "bg-divider" },
};

export const VERDICTS: Record<Verdict, { tone: Tone; icon: LucideIcon }> = {
  supported: { tone: "accent", icon: CircleCheck },
  partly: { tone: "warning", icon: CircleAlert },
  unsupported: { tone: "danger", icon: CircleAlert },
  contradicted: { tone: "danger", icon: CircleAlert },
};

export function failedCheck(claim: Claim): boolean {
  return claim.missing.length > 0;
}

export function reasons(claim: Claim): string[] {
  return claim.missing.map(({ kind, text }) => t(`claim.missing.${kind}`, { text }));
}

/** A site's name, or a file's. */
export function placeOf(url: string): string {
  try {
    const { protocol, hostname, pathname } = new URL(url);
    return protocol === "file:" ? decodeURIComponent(pathname.split("/").at(-1) ?? "") : hostname.replace(/^www\./, "");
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
