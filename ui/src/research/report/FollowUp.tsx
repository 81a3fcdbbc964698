import { CornerDownRight } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { call } from "../../backend/ipc";
import { t } from "../../locales";
import { useActions } from "../../state/actions";
import { Composer } from "../Composer";

export function FollowUp({
  id,
  from,
  onStarted,
}: {
  id: number;
  from: number;
  onStarted: (version: number) => Promise<void>;
}): ReactNode {
  const field = useRef<HTMLTextAreaElement>(null);
  useActions([
    {
      id: "research.follow_up",
      title: t("report.follow_up"),
      icon: CornerDownRight,
      keys: "f",
      run: () => field.current?.focus(),
    },
  ]);
  return (
    <Composer
      field={field}
      draftKey={`research.follow-up.${id}`}
      label={t("report.follow_up")}
      placeholder={t("report.follow_up.placeholder", { version: from })}
      send={(request) => call("research_follow_up", { id, from, request })}
      onSent={onStarted}
    />
  );
}
