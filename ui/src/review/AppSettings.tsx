import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { call } from "../backend/ipc";
import { Button } from "../components/Button";
import { Group, Row, SecretField, SwitchField, TextField } from "../components/fields";
import { Input } from "../components/inputs";
import { errorText, locale, t } from "../locales";
import { formatAgo } from "../locales/format";
import { useSettings } from "../state/status";

/** Reviews on GitHub's webhooks. Until an App or a secret is set, the way to create one comes first. */
export function AppSettings(): ReactNode {
  const { settings, secrets } = useSettings();
  const hasApp = settings.github.app_id !== "";
  return (
    <Group title={t("webhook.title")} hint={t("webhook.hint")}>
      {(hasApp || "github.webhook_secret" in secrets) && <Status />}
      {!hasApp && <CreateApp />}
      <TextField
        name="review.webhook_repositories"
        label={t("webhook.repositories")}
        hint={t("webhook.repositories.hint")}
      />
      <TextField name="review.webhook_daily_tokens" label={t("webhook.cap")} hint={t("webhook.cap.hint")} />
      <SwitchField name="review.webhook_forks" label={t("webhook.forks")} hint={t("webhook.forks.hint")} />
      <TextField name="github.app_id" label={t("webhook.app_id")} />
      <SecretField name="github.app_private_key" label={t("webhook.key")} hint={t("webhook.key.hint")} />
      <SecretField name="github.webhook_secret" label={t("webhook.secret")} />
    </Group>
  );
}

function Status(): ReactNode {
  const { data, error } = useQuery({ queryKey: ["review", "app"], queryFn: () => call("review_app") });
  if (!data) return error && <p className="px-3 py-2.5 text-danger">{errorText(error)}</p>;
  const delivery =
    data.last_delivery === null
      ? t("webhook.no_delivery")
      : t("webhook.last_delivery", { time: formatAgo(data.last_delivery) });
  const tokens = t("webhook.tokens_today", {
    spent: data.tokens_today.toLocaleString(locale()),
    cap: data.daily_tokens.toLocaleString(locale()),
  });
  return (
    <Row
      label={data.app_id === null ? t("webhook.as_token") : t("webhook.as_app", { id: data.app_id })}
      hint={`${delivery} · ${tokens}`}
      error={data.missing[0]}
    >
      {null}
    </Row>
  );
}

function CreateApp(): ReactNode {
  const [address, setAddress] = useState("");
  const [organization, setOrganization] = useState("");
  const create = useMutation({
    async mutationFn() {
      const { url } = await call("review_app_setup", { address, organization });
      await call("app_open_link", { url });
    },
  });
  return (
    <>
      <Row label={t("webhook.address")} hint={t("webhook.address.hint")}>
        <Input
          aria-label={t("webhook.address")}
          placeholder="https://desk.example.com"
          value={address}
          onChange={(event) => setAddress(event.target.value)}
          className="w-64"
        />
      </Row>
      <Row label={t("webhook.organization")} hint={t("webhook.organization.hint")}>
        <Input
          aria-label={t("webhook.organization")}
          value={organization}
          onChange={(event) => setOrganization(event.target.value)}
          className="w-64"
        />
      </Row>
      <Row
        label={t("webhook.create")}
        hint={t(create.isSuccess ? "webhook.create.opened" : "webhook.create.hint")}
        error={create.error ?? undefined}
      >
        <Button disabled={address.trim() === ""} busy={create.isPending} onClick={() => create.mutate()}>
          {t("webhook.page.continue")}
        </Button>
      </Row>
    </>
  );
}
