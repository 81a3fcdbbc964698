import type { ReactNode } from "react";
import { t } from "../locales";
import { useSettings } from "../state/status";
import { ProxyField, TestField } from "./connection";
import { EndpointFields } from "./EndpointFields";
import { Group, TextField } from "../components/fields";
import type { Section } from "./presets";
import { Prices } from "./Prices";
import { SentTo } from "./SentTo";

export function Endpoint({ section, title, hint }: { section: Section; title?: string; hint?: string }): ReactNode {
  const isSet = useSettings().settings[section].base_url !== "";
  return (
    <div className="flex flex-col gap-2">
      <Group title={title} hint={hint}>
        <EndpointFields section={section} />
        {isSet && <ProxyField service={section} />}
        {isSet && <TestField service={section} />}
      </Group>
      {(isSet || section === "model") && <SentTo service={section} />}
    </div>
  );
}

export default function ModelSettings(): ReactNode {
  const isSet = useSettings().settings.model.base_url !== "";
  return (
    <>
      <Endpoint section="model" />
      {isSet && (
        <Group title={t("endpoint.limits")}>
          <TextField name="model.parallel_calls" label={t("endpoint.parallel")} hint={t("endpoint.parallel.hint")} />
          <TextField name="model.context_window" label={t("endpoint.window")} hint={t("endpoint.window.hint")} />
        </Group>
      )}
      {isSet && <Prices />}
      <Endpoint section="embedding" title={t("endpoint.embeddings")} hint={t("endpoint.embeddings.hint")} />
    </>
  );
}
