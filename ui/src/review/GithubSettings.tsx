import { type ReactNode, useState } from "react";
import { Button } from "../components/Button";
import { Input } from "../components/inputs";
import { t } from "../locales";
import { ProxyField, TestField } from "../settings/connection";
import { Group, Row, SecretField, TextField, useField } from "../components/fields";
import { useSettings } from "../state/status";
import { AppSettings } from "./AppSettings";
import { useGhLogin } from "./inbox/SignIn";

const OWNER_TOKEN = "github.owner_token.";

export default function GithubSettings(): ReactNode {
  const login = useGhLogin();
  const ownerTokens = Object.keys(useSettings().secrets).filter((name) => name.startsWith(OWNER_TOKEN));
  return (
    <>
      <Group title={t("pr.github.account")} hint={t("pr.github.account.hint")}>
        <Row label={t("pr.github.gh")} hint={t("pr.github.gh.hint")} error={login.error ?? undefined}>
          <Button busy={login.isPending} onClick={() => login.mutate()}>
            {t("pr.sign_in.gh")}
          </Button>
        </Row>
        <SecretField name="github.token" label={t("pr.github.token")} hint={t("pr.github.token.hint")} />
        <SecretField name="github.bot_token" label={t("pr.github.bot")} hint={t("pr.github.bot.hint")} />
        <TestField service="github" />
      </Group>
      <Group title={t("pr.github.owners")} hint={t("pr.github.owners.hint")}>
        {ownerTokens.map((name) => (
          <SecretField key={name} name={name} label={name.slice(OWNER_TOKEN.length)} />
        ))}
        <NewOwnerToken />
      </Group>
      <AppSettings />
      <Group title={t("pr.github.server")}>
        <TextField name="github.api_url" label={t("pr.github.address")} hint={t("pr.github.address.hint")} />
        <ProxyField service="github" />
      </Group>
    </>
  );
}

function NewOwnerToken(): ReactNode {
  const [owner, setOwner] = useState("");
  const [token, setToken] = useState("");
  const { error, save } = useField(OWNER_TOKEN + owner.trim().toLowerCase());
  const ready = owner.trim() !== "" && token.trim() !== "";
  const add = async (): Promise<void> => {
    if (!ready || !(await save(token))) return;
    setOwner("");
    setToken("");
  };
  return (
    <Row label={t("pr.github.owners.new")} error={error}>
      <Input
        aria-label={t("pr.github.owner")}
        placeholder={t("pr.github.owner")}
        value={owner}
        onChange={(event) => setOwner(event.target.value)}
        className="w-36"
      />
      <Input
        type="password"
        aria-label={t("pr.github.owner_token")}
        placeholder={t("pr.github.owner_token")}
        value={token}
        onChange={(event) => setToken(event.target.value)}
        onEnter={add}
        className="w-36"
      />
      <Button disabled={!ready} onClick={add}>
        {t("pr.github.add")}
      </Button>
    </Row>
  );
}
