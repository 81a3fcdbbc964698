import type { ReactNode } from "react";
import type { Engine } from "../../backend/types/research/Engine";
import type { Readiness } from "../../backend/types/research/Readiness";
import { Button } from "../../components/Button";
import { Note } from "../../components/states";
import { t } from "../../locales";
import { navigate } from "../../shell/route";

/** Offers to set up whatever the chosen engine lacks. */
export function Missing({ readiness, engine }: { readiness: Readiness; engine: Engine }): ReactNode {
  const needed = engine === "hermes" ? (["hermes"] as const) : (["model", "search"] as const);
  return needed
    .filter((service) => !readiness[service])
    .map((service) => (
      <Note key={service} action={<Button onClick={() => navigate("settings", service)}>{t("form.set_up")}</Button>}>
        {t(`form.missing.${service}`)}
      </Note>
    ));
}
