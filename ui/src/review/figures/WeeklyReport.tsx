import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight, Copy, Download, Send } from "lucide-react";
import { type ReactNode, useState } from "react";
import { copyText } from "../../backend/clipboard";
import { saveText } from "../../backend/files";
import { call } from "../../backend/ipc";
import { Button, IconButton } from "../../components/Button";
import { Loaded } from "../../components/states";
import { attempt, toast } from "../../state/toast";
import { t } from "../../locales";
import { type Action, useActions } from "../../state/actions";
import { Markdown } from "../Markdown";
import { Part } from "./parts";

/** The week's false positives, to pass around the team. */
export function WeeklyReport(): ReactNode {
  const [weeksAgo, setWeeksAgo] = useState(0);
  const query = useQuery({
    queryKey: ["review", "weekly", weeksAgo],
    queryFn: () => call("review_weekly_report", { weeks_ago: weeksAgo }),
    placeholderData: keepPreviousData,
  });
  const copy = async (): Promise<void> => {
    await copyText(query.data?.markdown ?? "");
    toast(t("common.copied"));
  };
  const save = async (): Promise<void> => {
    const file = await saveText("false-positives.md", query.data?.markdown ?? "");
    if (file) toast(t("data.exported", { path: file }));
  };
  const push = async (): Promise<void> => {
    await call("review_push_weekly_report", { weeks_ago: weeksAgo });
    toast(t("pr.weekly.pushed"));
  };
  const actions: Action[] = [
    { id: "review.weekly.copy", title: t("pr.weekly.copy"), icon: Copy, run: copy },
    { id: "review.weekly.save", title: t("pr.weekly.save"), icon: Download, run: save },
    { id: "review.weekly.push", title: t("pr.weekly.push"), icon: Send, run: push },
  ];
  useActions(actions);
  return (
    <Part
      title={t("pr.weekly")}
      hint={t("pr.weekly.hint")}
      controls={
        <>
          <IconButton icon={ChevronLeft} label={t("pr.weekly.earlier")} onClick={() => setWeeksAgo(weeksAgo + 1)} />
          <IconButton
            icon={ChevronRight}
            label={t("pr.weekly.later")}
            disabled={weeksAgo === 0}
            onClick={() => setWeeksAgo(weeksAgo - 1)}
          />
        </>
      }
    >
      <div className="flex flex-wrap gap-2">
        {actions.map(({ id, title, icon, run }) => (
          <Button key={id} icon={icon} onClick={() => void attempt(run)}>
            {title}
          </Button>
        ))}
      </div>
      <Loaded query={query}>
        {({ markdown }) => <Markdown text={markdown} className="rounded-lg border p-4 text-sm!" />}
      </Loaded>
    </Part>
  );
}
