/** The steps in Feishu's developer console, and the fields that they fill. */
import type { ReactNode } from "react";
import { ExternalLink } from "../../components/ExternalLink";
import { SecretField, TextField } from "../../components/fields";
import { t } from "../../locales";
import { useSettings } from "../../state/status";

export const HOSTS = ["https://open.feishu.cn", "https://open.larksuite.com"];
const SCOPES = ["im:message.p2p_msg:readonly", "im:message:send_as_bot", "im:message:readonly", "task:task:write"];

export function ByHand(): ReactNode {
  const address = useSettings().settings.feishu.app_url.replace(/\/$/, "");
  return (
    <details>
      <summary className="px-3 py-2.5">{t("feishu.setup.by_hand")}</summary>
      <ol className="flex list-decimal flex-col gap-1 pr-3 pb-2.5 pl-8 select-text">
        <li>
          {t("feishu.setup.by_hand.create")}
          <p className="font-mono text-xs wrap-anywhere text-muted">{SCOPES.join(", ")}</p>
          <ExternalLink href={`${address.includes("://") ? "" : "https://"}${address}/app`}>
            {t("feishu.setup.by_hand.console")}
          </ExternalLink>
        </li>
        {(["code", "event", "callback", "publish"] as const).map((step) => (
          <li key={step}>{t(`feishu.setup.by_hand.${step}`)}</li>
        ))}
      </ol>
      <div className="divide-y border-t">
        <TextField
          name="feishu.app_url"
          label={t("feishu.settings.host")}
          hint={t("feishu.settings.host.hint")}
          suggestions={HOSTS}
        />
        <TextField name="feishu.app_id" label={t("feishu.settings.app_id")} placeholder="cli_…" />
        <SecretField name="feishu.app_secret" label={t("feishu.settings.app_secret")} />
        <TextField
          name="feishu.recipient"
          label={t("feishu.settings.recipient")}
          hint={t("feishu.settings.recipient.hint")}
        />
      </div>
    </details>
  );
}
