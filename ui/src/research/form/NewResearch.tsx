import { useMutation, useQuery } from "@tanstack/react-query";
import { ChevronDown, ChevronRight, Telescope } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { call, can } from "../../backend/ipc";
import type { FileBytes } from "../../backend/types/FileBytes";
import { Button } from "../../components/Button";
import { Segmented, TextArea } from "../../components/inputs";
import { DetailPane, PaneHeader } from "../../components/panes";
import { ErrorNote } from "../../components/states";
import { useDraft } from "../../components/useDraft";
import { t } from "../../locales";
import { isPhone } from "../../state/phone";
import { navigate } from "../../state/route";
import { useSettings } from "../../state/status";
import { DEPTHS } from "../words";
import { Documents } from "./Documents";
import { Estimate } from "./Estimate";
import { MoreOptions } from "./MoreOptions";
import { Missing } from "./Missing";
import { countOptions, isDay, optionsOf, readRequest, remoteTaskOf, type Request } from "./request";

/** `offered` is the goal that a route brought, which may be empty. */
export function NewResearch({ offered }: { offered: string | null }): ReactNode {
  const defaults = useSettings().settings.research;
  const [draft, setDraft] = useDraft("research.new");
  const [expanded, setExpanded] = useState(false);
  const [uploads, setUploads] = useState<FileBytes[]>([]);
  const goalField = useRef<HTMLTextAreaElement>(null);
  const readiness = useQuery({
    queryKey: ["settings", "research-readiness"],
    queryFn: () => call("research_readiness"),
  });

  // An offered goal replaces the kept draft only once the user changes something.
  const request = { ...readRequest(draft), ...(offered ? { goal: offered } : {}) };
  const change = (changes: Partial<Request>): void => {
    setDraft(JSON.stringify({ ...request, ...changes }));
    // A phone shows the form only while the route has an item.
    if (offered !== null) navigate("research", isPhone() ? "new:" : null);
  };
  useEffect(() => {
    if (offered !== null || !(isPhone() || document.activeElement?.matches("input, textarea")))
      goalField.current?.focus();
  }, [offered]);

  const start = useMutation({
    mutationFn: () =>
      can("research_start")
        ? call("research_start", { goal: request.goal, options: optionsOf(request), encoding: request.encoding })
        : call("research_new", { ...remoteTaskOf(request, uploads.length), uploads }),
    onSuccess(id) {
      if (!offered) setDraft("");
      navigate("research", id);
    },
  });
  const badDay = request.since !== "" && !isDay(request.since);
  const submit = (): void => {
    if (badDay) setExpanded(true);
    else if (request.goal.trim() && !start.isPending) start.mutate();
  };
  const depth = request.depth ?? defaults.depth;
  const set = countOptions(request);

  return (
    <DetailPane label={t("library.new")}>
      <PaneHeader title={t("library.new")} />
      <div className="overflow-y-auto">
        <div className="mx-auto flex max-w-170 flex-col gap-4 p-5 wide:pt-10">
          <div className="flex flex-col gap-2">
            <TextArea
              ref={goalField}
              rows={4}
              aria-label={t("form.goal")}
              placeholder={t("form.goal.placeholder")}
              className="rounded-lg px-3 py-2.5 text-base"
              value={request.goal}
              onChange={(event) => change({ goal: event.target.value })}
              onEnter={submit}
            />
            <div className="flex flex-wrap items-center justify-between gap-2">
              <Segmented
                label={t("form.depth")}
                value={depth}
                options={DEPTHS.map((value) => ({ value, label: t(`form.depth.${value}`) }))}
                onChange={(next) => change({ depth: next })}
              />
              <Button
                variant="primary"
                icon={Telescope}
                disabled={!request.goal.trim() || start.isPending}
                onClick={submit}
              >
                {t("form.start")}
              </Button>
            </div>
            <p className="text-xs text-muted">{t(`form.depth.${depth}.hint`)}</p>
            <Estimate request={request} uploads={uploads} />
          </div>
          <ErrorNote error={start.error ?? readiness.error} />
          <Documents request={request} onChange={change} uploads={uploads} onUploads={setUploads} />
          <Button
            variant="quiet"
            icon={expanded ? ChevronDown : ChevronRight}
            aria-expanded={expanded}
            className="-ml-2.5 self-start"
            onClick={() => setExpanded(!expanded)}
          >
            {set > 0 ? t("form.more.set", { count: set }) : t("form.more")}
          </Button>
          {expanded && readiness.data && (
            <MoreOptions request={request} readiness={readiness.data} badDay={badDay} onChange={change} />
          )}
          {readiness.data && <Missing readiness={readiness.data} engine={request.engine ?? readiness.data.engine} />}
        </div>
      </div>
    </DetailPane>
  );
}
