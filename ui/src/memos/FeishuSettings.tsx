import type { ReactNode } from "react";
import { Note } from "../components/states";
import { t } from "../locales";
import { ProxyField, TestField } from "../settings/connection";
import { Group, SecretField, TextField } from "../components/fields";
import { StartAtLoginField } from "../settings/StartAtLoginField";

const HOSTS = ["https://open.feishu.cn", "https://open.larksuite.com"];

export default function FeishuSettings(): ReactNode {
  return (
    <>
      <Note>{t("feishu.settings.intro")}</Note>
      <Group title={t("feishu.settings.webhook")} hint={t("feishu.settings.webhook.hint")}>
        <SecretField
          name="feishu.webhook_url"
          label={t("feishu.settings.url")}
          placeholder={`${HOSTS[0]}/open-apis/bot/…`}
        />
        <SecretField name="feishu.secret" label={t("feishu.settings.secret")} hint={t("feishu.settings.secret.hint")} />
        <TextField
          name="feishu.keyword"
          label={t("feishu.settings.keyword")}
          hint={t("feishu.settings.keyword.hint")}
        />
      </Group>
      <Group>
        <TestField service="feishu" hint={t("feishu.settings.test.hint")} />
        <ProxyField service="feishu" />
        <StartAtLoginField />
      </Group>
      <Group title={t("feishu.settings.app")} hint={t("feishu.settings.app.hint")}>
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
      </Group>
    </>
  );
}
