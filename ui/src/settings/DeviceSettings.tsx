import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { call } from "../backend/ipc";
import type { Device } from "../backend/types/devices/Device";
import { Button } from "../components/Button";
import { Group, Row, SwitchField, TextField, useField } from "../components/fields";
import { Input, Select } from "../components/inputs";
import { ErrorNote, Note } from "../components/states";
import { errorText, t } from "../locales";
import { formatAgo } from "../locales/format";
import { useSettings } from "../state/status";
import { attempt, toast } from "../state/toast";
import { PairingDialog } from "./PairingDialog";

/** Neither a device's use nor the end of its link is a change that the feed reports. */
const REFRESH_MS = 15_000;
const REACHES = { "127.0.0.1": "here", "0.0.0.0": "network" } as const;

function ListenField(): ReactNode {
  const { value, error, save } = useField("serve.listen");
  const [, host = "", port = ""] = /^(.*):(\d+)$/.exec(String(value)) ?? [];
  const [typed, setTyped] = useState<string | null>(null);
  const commit = async (): Promise<void> => {
    if (typed !== null && (await save(`${host}:${typed.trim()}`))) setTyped(null);
  };
  const options = Object.entries(REACHES).map(([value, name]) => ({ value, label: t(`device.reach.${name}`) }));
  return (
    <Row label={t("device.reach")} hint={t("device.reach.hint")} error={error}>
      <Select
        label={t("device.reach")}
        value={host}
        options={host in REACHES ? options : [...options, { value: host, label: host }]}
        onChange={(chosen) => void save(`${chosen}:${port}`)}
        className="w-52"
      />
      <Input
        aria-label={t("device.port")}
        value={typed ?? port}
        onChange={(event) => setTyped(event.target.value)}
        onEnter={commit}
        onBlur={commit}
        className="w-18 text-right"
      />
    </Row>
  );
}

function stateOf({ last_used_at, link_ends_at }: Device): string {
  if (last_used_at !== null) return t("device.last_used", { time: formatAgo(last_used_at) });
  return t(link_ends_at === null ? "device.never_used" : "device.waiting");
}

function Devices({ canAdd }: { canAdd: boolean }): ReactNode {
  const devices = useQuery({
    queryKey: ["settings", "devices"],
    queryFn: () => call("device_list"),
    refetchInterval: REFRESH_MS,
  });
  const [name, setName] = useState("");
  const add = useMutation({
    mutationFn: () => call("device_add", { name: name.trim() || t("device.name.usual") }),
    onSuccess: () => setName(""),
  });
  const remove = async ({ id }: Device): Promise<void> => {
    await call("device_remove", { id });
    toast(t("device.removed"));
  };
  if (!canAdd && !devices.data?.length) return <ErrorNote error={devices.error} />;
  return (
    <>
      <Group title={t("device.list")} hint={t("device.list.hint")}>
        {devices.data?.map((device) => (
          <Row key={device.id} label={device.name} hint={stateOf(device)}>
            <Button onClick={() => attempt(() => remove(device))}>{t("common.remove")}</Button>
          </Row>
        ))}
        {canAdd && (
          <Row label={t("device.add")} error={add.error ?? devices.error ?? undefined}>
            <Input
              aria-label={t("device.name")}
              placeholder={t("device.name.usual")}
              value={name}
              onChange={(event) => setName(event.target.value)}
              onEnter={add.mutate}
              className="w-52"
            />
            <Button variant="primary" onClick={() => add.mutate()}>
              {t("device.pair")}
            </Button>
          </Row>
        )}
      </Group>
      {add.data && (
        <PairingDialog
          pairing={add.data}
          listed={devices.data?.find(({ id }) => id === add.data.device.id)}
          onClose={add.reset}
        />
      )}
    </>
  );
}

export default function DeviceSettings(): ReactNode {
  const { enabled } = useSettings().settings.serve;
  const serving = useQuery({ queryKey: ["settings", "serving"], queryFn: () => call("settings_serving") });
  const now = serving.isError ? null : serving.data;
  return (
    <>
      <Group>
        <SwitchField
          name="serve.enabled"
          label={t("device.serve")}
          hint={now ? t("device.serve.at", { url: now.url }) : t("device.serve.hint")}
        />
        {enabled && (
          <>
            <ListenField />
            <TextField
              name="serve.public_url"
              label={t("device.public_url")}
              hint={t("device.public_url.hint")}
              placeholder="https://desk.example.ts.net"
            />
            <TextField name="serve.hosts" label={t("device.hosts")} hint={t("device.hosts.hint")} />
          </>
        )}
      </Group>
      <ErrorNote
        error={serving.error}
        action={<Button onClick={() => serving.refetch()}>{t("common.retry")}</Button>}
      />
      {now?.warning && <Note tone="warning">{errorText(now.warning)}</Note>}
      <Devices canAdd={Boolean(now)} />
    </>
  );
}
