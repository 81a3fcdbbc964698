import type { ReactNode } from "react";
import type { Engine } from "../../backend/types/research/Engine";
import type { Readiness } from "../../backend/types/research/Readiness";
import { t } from "../../locales";
import { SetUp } from "../../settings/SetUp";

/** Offers to set up whatever the chosen engine lacks. */
export function Missing({ readiness, engine }: { readiness: Readiness; engine: Engine }): ReactNode {
  const needed = engine === "hermes" ? (["hermes"] as const) : (["model", "search"] as const);
  const missing = needed.filter((service) => !readiness[service]);
  return <SetUp missing={missing.map((service) => ({ service, text: t(`form.missing.${service}`) }))} />;
}
