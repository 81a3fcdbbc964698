import type { ReactNode } from "react";
import { Note } from "../components/states";
import { t } from "../locales";
import { useSettings } from "../state/status";
import { hostOf } from "./presets";

/** Says plainly what a service is sent, and where that is. */
export function SentTo({ service }: { service: "model" | "embedding" | "hermes" }): ReactNode {
  const host = hostOf(useSettings().settings[service].base_url);
  const isHere = /^(127\.[\d.]+|\[::1\])(:\d+)?$/.test(host);
  const place = host ? t(isHere ? "sent.to.this_computer" : "sent.to.host", { host }) : t("sent.to.nowhere");
  return <Note>{t(`sent.${service}`, { place })}</Note>;
}
