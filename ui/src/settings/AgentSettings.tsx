import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { copyText } from "../backend/clipboard";
import { call } from "../backend/ipc";
import { Button } from "../components/Button";
import { Group, Row } from "../components/fields";
import { Switch } from "../components/inputs";
import { ErrorNote } from "../components/states";
import { t } from "../locales";
import { attempt, toast } from "../state/toast";

/** The lines that connect an MCP client. */
export default function AgentSettings(): ReactNode {
  const [readOnly, setReadOnly] = useState(false);
  const { data, error } = useQuery({
    queryKey: ["settings", "agents", readOnly],
    queryFn: () => call("settings_agents", { read_only: readOnly }),
    placeholderData: keepPreviousData,
  });
  const copy = async (text: string): Promise<void> => {
    await copyText(text);
    toast(t("agents.copied"));
  };
  return (
    <>
      <Group hint={t("agents.about")}>
        <Row label={t("agents.read_only")} hint={t("agents.read_only.hint")}>
          <Switch label={t("agents.read_only")} checked={readOnly} onChange={setReadOnly} />
        </Row>
      </Group>
      <ErrorNote error={error} />
      {data?.map(({ client, file, text }) => (
        <Group key={client}>
          <Row label={client} hint={file}>
            <Button icon={Copy} onClick={() => attempt(() => copy(text))}>
              {t("agents.copy")}
            </Button>
          </Row>
          <pre className="px-3 py-2.5 font-mono text-xs wrap-anywhere whitespace-pre-wrap select-text">{text}</pre>
        </Group>
      ))}
    </>
  );
}
