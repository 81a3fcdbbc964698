import type { ReactNode } from "react";
import { t } from "../locales";
import { useSettings } from "../state/status";
import { ProxyField, TestField } from "./connection";
import { Group, SecretField, TextField } from "../components/fields";
import { SentTo } from "./SentTo";

const GATEWAY_SETUP = `# .env
API_SERVER_ENABLED=true
API_SERVER_KEY=…

# config.yaml
platform_toolsets:
  api_server: [web]`;

export default function HermesSettings(): ReactNode {
  const isSet = useSettings().settings.hermes.base_url !== "";
  return (
    <>
      <div className="flex flex-col gap-2">
        <p className="text-muted">{t("gateway.about")}</p>
        <Group>
          <TextField name="hermes.base_url" label={t("gateway.url")} placeholder="http://127.0.0.1:8642" />
          {isSet && <SecretField name="hermes.api_key" label={t("endpoint.key")} hint={t("gateway.key.hint")} />}
          <ProxyField service="hermes" />
          <TestField service="hermes" />
        </Group>
        <SentTo service="hermes" />
      </div>
      <Group title={t("gateway.setup")} hint={t("gateway.setup.hint")}>
        <pre className="px-3 py-2.5 font-mono text-xs select-text">{GATEWAY_SETUP}</pre>
      </Group>
    </>
  );
}
