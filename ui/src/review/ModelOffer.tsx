import type { ReactNode } from "react";
import { t } from "../locales";
import { SetUp } from "../settings/SetUp";
import { useSettings } from "../state/status";

/** Says that only the rules will run while no model is set. */
export function ModelOffer(): ReactNode {
  const isSet = useSettings().settings.model.base_url !== "";
  return <SetUp missing={isSet ? [] : [{ service: "model", text: t("pr.no_model") }]} />;
}
