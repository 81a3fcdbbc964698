import type { ReactNode } from "react";
import type { SearchProvider } from "../backend/types/settings/SearchProvider";
import { Switch } from "../components/inputs";
import { Note } from "../components/states";
import { t } from "../locales";
import { useSettings } from "../state/status";
import { ProxyField, TestField } from "./connection";
import { KeyHint } from "./EndpointFields";
import { Group, Row, SecretField, TextField, useField } from "../components/fields";
import { hostOf } from "./presets";

/** SearXNG has no switch: it is used whenever it has an address. */
type Switched = Exclude<SearchProvider, "searxng">;

const KEY_PAGES: Partial<Record<Switched, string>> = {
  tavily: "https://app.tavily.com",
  bocha: "https://open.bochaai.com",
  zhipu: "https://open.bigmodel.cn",
};

/** Switching a provider on is the user's consent, so its row names where the queries will go. */
function Provider({ provider }: { provider: Switched }): ReactNode {
  const { search } = useSettings().settings;
  const { error, save } = useField("search.providers");
  const { overridden } = useField("search.searxng_url");
  const isOn = search.providers.includes(provider);
  const others = search.providers.filter((other) => other !== provider);
  const label = t(`provider.${provider}`);
  const hint = t(`provider.${provider}.hint`, { host: hostOf(search[`${provider}_url`]) });
  return (
    <>
      <Row label={label} hint={hint} error={error}>
        <Switch
          label={label}
          checked={isOn}
          disabled={Boolean(overridden)}
          onChange={(on) => void save(on ? [...others, provider] : others)}
        />
      </Row>
      {isOn && KEY_PAGES[provider] && (
        <SecretField
          name={`search.${provider}_key`}
          label={t("provider.key", { provider: label })}
          hint={<KeyHint page={KEY_PAGES[provider]} />}
          placeholder={provider === "tavily" ? t("provider.key.optional") : undefined}
        />
      )}
      {isOn && provider === "wikipedia" && (
        <TextField name="search.contact" label={t("provider.contact")} hint={t("provider.contact.hint")} />
      )}
    </>
  );
}

export default function SearchSettings(): ReactNode {
  return (
    <>
      <Note>{t("sent.search")}</Note>
      <Group title={t("provider.keyless")}>
        <Provider provider="tavily" />
        <Provider provider="wikipedia" />
        <Provider provider="arxiv" />
        <TextField
          name="search.searxng_url"
          label={t("provider.searxng")}
          hint={t("provider.searxng.hint")}
          placeholder="http://127.0.0.1:8888"
        />
      </Group>
      <Group title={t("provider.china")} hint={t("provider.china.hint")}>
        <Provider provider="bocha" />
        <Provider provider="zhipu" />
      </Group>
      <Group>
        <ProxyField service="search" />
        <TestField service="search" hint={t("provider.test.hint")} />
      </Group>
    </>
  );
}
