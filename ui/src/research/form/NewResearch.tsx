import { useMutation, useQuery } from "@tanstack/react-query";
import { ChevronDown, ChevronRight, Telescope } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { call } from "../../backend/ipc";
import { Button } from "../../components/Button";
import { Segmented, TextArea } from "../../components/inputs";
import { DetailPane, PaneHeader } from "../../components/panes";
import { ErrorNote } from "../../components/states";
import { useDraft } from "../../components/useDraft";
import { t } from "../../locales";
import { navigate } from "../../state/route";
import { useSettings } from "../../state/status";
import { DEPTHS } from "../words";
import { Documents } from "./Documents";
import { MoreOptions } from "./MoreOptions";
import { Missing } from "./Missing";
import { countOptions, isDay, optionsOf, readRequest, type Request } from "./request";

/** `offered` is the goal that a route brought, which may be empty. */
export function NewResearch({ offered }: { offered: string | null }): ReactNode {
  const defaults = useSettings().settings.research;
  const [draft, setDraft] = useDraft("research.new");
  const [expanded, setExpanded] = useState(false);
  const goalField = useRef<HTMLTextAreaElement>(null);
  const readiness = useQuery({
    queryKey: ["settings", "research-readiness"],
    queryFn: () => call("research_readiness"),
  });

  // An offered goal replaces the kept draft only once the user changes something.
  const request = { ...readRequest(draft), ...(offered ? { goal: offered } : {}) };
  const change = (changes: Partial<Request>): void => {
    setDraft(JSON.stringify({ ...request, ...changes }));
    if (offered !== null) navigate("research");
  };
  useEffect(() => {
    if (offered !== null || !document.activeElement?.matches("input, textarea")) goalField.current?.focus();
  }, [offered]);

  const start = useMutation({
    mutationFn: () =>
      call("research_start", { goal: request.goal, options: optionsOf(request), encoding: request.encoding }),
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
          </div>
          <ErrorNote error={start.error ?? readiness.error} />
          <Documents request={request} onChange={change} />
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
