import type { ReactNode } from "react";
import { can } from "../backend/ipc";
import { Note } from "../components/states";
import { t } from "../locales";
import { ProxyField, TestField } from "../settings/connection";
import { Group, SecretField, TextField } from "../components/fields";
import { StartAtLoginField } from "../settings/StartAtLoginField";
import { Bot } from "./feishu/Bot";
import { HOSTS } from "./feishu/ByHand";

export default function FeishuSettings(): ReactNode {
  return (
    <>
      <Note>{t("feishu.settings.intro")}</Note>
      {can("feishu_status") && <Bot />}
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
    </>
  );
}
