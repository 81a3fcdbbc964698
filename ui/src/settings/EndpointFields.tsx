/** The rows that choose an OpenAI-compatible endpoint: provider, address, key and model. */
import { useMutation, useQuery } from "@tanstack/react-query";
import { RefreshCw } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { call } from "../backend/ipc";
import { IconButton, Spinner } from "../components/Button";
import { ExternalLink } from "../components/ExternalLink";
import { Select } from "../components/inputs";
import { errorText, t } from "../locales";
import { setSetting, useSettings } from "../state/status";
import { Row, SecretField, TextField, useField } from "../components/fields";
import { type Preset, presetAt, PRESETS, type Section } from "./presets";

/** No address or model name is this. */
const OTHER = " ";

export function EndpointFields({ section }: { section: Section }): ReactNode {
  const { settings, overridden } = useSettings();
  const address = settings[section].base_url;
  const [custom, setCustom] = useState(false);
  const presets = PRESETS.filter((preset) => section in preset.names);
  const preset = custom ? undefined : presets.find((offered) => offered === presetAt(address));
  const apply = useMutation({
    async mutationFn(chosen: Preset | undefined) {
      await call("settings_set", { key: `${section}.name`, value: null });
      await setSetting(`${section}.base_url`, chosen?.url ?? null);
    },
  });
  const isOn = custom || address !== "";
  return (
    <>
      <Row label={t("endpoint.provider")} hint={preset?.hint && t(preset.hint)} error={apply.error ?? undefined}>
        <Select
          label={t(`endpoint.provider.${section}`)}
          value={preset?.url ?? (isOn ? OTHER : "")}
          disabled={`${section}.base_url` in overridden}
          options={[
            { value: "", label: t("endpoint.none") },
            ...presets.map(({ url, label }) => ({ value: url, label: t(label) })),
            { value: OTHER, label: t("endpoint.custom") },
          ]}
          onChange={(url) => {
            setCustom(url === OTHER);
            if (url !== OTHER) apply.mutate(presets.find((offered) => offered.url === url));
          }}
          className="w-72"
        />
      </Row>
      {isOn && <TextField name={`${section}.base_url`} label={t("endpoint.url")} placeholder="https://…/v1" />}
      {address && (
        <>
          <SecretField name={`${section}.api_key`} label={t("endpoint.key")} hint={<KeyHint page={preset?.keys} />} />
          <ModelField
            key={address}
            section={section}
            needsKey={Boolean(preset?.keys)}
            suggested={(preset ?? apply.variables)?.names[section]}
            isNew={apply.variables !== undefined}
          />
        </>
      )}
    </>
  );
}

export function KeyHint({ page }: { page: string | undefined }): ReactNode {
  return page ? <ExternalLink href={page}>{t("endpoint.key.get")}</ExternalLink> : t("endpoint.key.optional");
}

interface ModelFieldProps {
  section: Section;
  needsKey: boolean;
  /** The preset's name, which is chosen during set-up if the endpoint lists it. */
  suggested: string | undefined;
  /** A preset has just been chosen. */
  isNew: boolean;
}

/** A choice from the endpoint's own list, or a typed name while there is no list. */
function ModelField({ section, needsKey, suggested, isNew }: ModelFieldProps): ReactNode {
  const { settings, secrets } = useSettings();
  const { base_url: address, name } = settings[section];
  const { overridden, error, save } = useField(`${section}.name`);
  const [typing, setTyping] = useState(false);
  const place = secrets[`${section}.api_key`];
  const enabled = !needsKey || (place !== undefined && place !== "other_address");
  const list = useQuery({
    queryKey: ["settings", "models", section, address],
    queryFn: () => call("settings_models", { service: section }),
    enabled,
  });
  const names = list.data ?? [];
  const isSettingUp = useRef(isNew || !enabled);
  useEffect(() => {
    if (!isSettingUp.current || !list.data || list.isFetching) return;
    isSettingUp.current = false;
    if (name === "" && !overridden && suggested && list.data.includes(suggested)) void save(suggested);
  });
  const reload = list.isFetching ? (
    <Spinner />
  ) : (
    <IconButton icon={RefreshCw} label={t("endpoint.models.reload")} onClick={() => void list.refetch()} />
  );
  const label = t("endpoint.model");

  if (typing || overridden || names.length === 0) {
    return (
      <>
        <TextField name={`${section}.name`} label={label} placeholder={t("endpoint.model.first")} suggestions={names} />
        {list.error && !overridden && (
          <Row label={t("endpoint.models.failed")} hint={errorText(list.error)}>
            {reload}
          </Row>
        )}
      </>
    );
  }
  const isUnlisted = name !== "" && !names.includes(name);
  return (
    <Row label={label} hint={isUnlisted && t("endpoint.model.unlisted")} error={error}>
      {reload}
      <Select
        label={label}
        value={name}
        options={[
          { value: "", label: t("endpoint.model.first") },
          ...(isUnlisted ? [name, ...names] : names).map((value) => ({ value, label: value })),
          { value: OTHER, label: t("endpoint.model.other") },
        ]}
        onChange={(chosen) => (chosen === OTHER ? setTyping(true) : void save(chosen))}
        className="w-72"
      />
    </Row>
  );
}
