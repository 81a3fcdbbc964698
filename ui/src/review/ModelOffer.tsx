import type { ReactNode } from "react";
import { Button } from "../components/Button";
import { Note } from "../components/states";
import { t } from "../locales";
import { navigate } from "../shell/route";
import { useSettings } from "../shell/status";

/** Says that only the rules will run while no model is set. */
export function ModelOffer(): ReactNode {
  if (useSettings().settings.model.base_url) return null;
  const action = <Button onClick={() => navigate("settings", "model")}>{t("pr.no_model.set_up")}</Button>;
  return <Note action={action}>{t("pr.no_model")}</Note>;
}
