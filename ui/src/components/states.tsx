/** What a pane shows when it is empty, loading or has failed. */
import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, Info, type LucideIcon, TriangleAlert } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { errorText, t } from "../locales";
import { Button, Spinner } from "./Button";

/** Local reads answer sooner than this, and then no spinner flashes. */
const SPINNER_DELAY_MS = 250;

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  hint?: string;
  /** The next step. */
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, hint, children }: EmptyProps): ReactNode {
  return (
    <div className="m-auto flex max-w-sm flex-col items-center gap-1 p-6 text-center">
      <Icon className="mb-2 size-6 text-muted" />
      <p className="font-medium">{title}</p>
      {hint && <p className="wrap-anywhere text-muted">{hint}</p>}
      {children && <div className="mt-3 flex flex-wrap justify-center gap-2">{children}</div>}
    </div>
  );
}

export function Loading(): ReactNode {
  const [slow, setSlow] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSlow(true), SPINNER_DELAY_MS);
    return () => clearTimeout(timer);
  }, []);
  return (
    <div role="status" data-loading aria-label={t("common.loading")} className="m-auto p-6 text-muted">
      {slow && <Spinner />}
    </div>
  );
}

export function Failed({ error, retry }: { error: unknown; retry: () => unknown }): ReactNode {
  return (
    <Empty icon={CircleAlert} title={t("common.failed")} hint={errorText(error)}>
      <Button onClick={() => void retry()}>{t("common.retry")}</Button>
    </Empty>
  );
}

/** Draws a query's data, or its loading or error state. */
export function Loaded<T>({
  query,
  children,
}: {
  query: UseQueryResult<T>;
  children: (data: T) => ReactNode;
}): ReactNode {
  if (query.isError) return <Failed error={query.error} retry={query.refetch} />;
  return query.isPending ? <Loading /> : children(query.data);
}

const NOTES = {
  info: { Icon: Info, colour: "text-info" },
  warning: { Icon: TriangleAlert, colour: "text-warning" },
  danger: { Icon: CircleAlert, colour: "text-danger" },
};

interface NoteProps {
  tone?: keyof typeof NOTES;
  action?: ReactNode;
  children: ReactNode;
}

/** A remark within a pane. */
export function Note({ tone = "info", action, children }: NoteProps): ReactNode {
  const { Icon, colour } = NOTES[tone];
  return (
    <div
      role={tone === "danger" ? "alert" : undefined}
      className="flex items-center gap-2 rounded-lg border bg-raised px-3 py-2 phone:flex-wrap phone:justify-end"
    >
      <Icon className={`mt-0.5 self-start ${colour}`} />
      <div className="min-w-0 flex-1 wrap-anywhere select-text phone:basis-48">{children}</div>
      {action}
    </div>
  );
}

/** Draws nothing while `error` is null or undefined. */
export function ErrorNote({ error, action }: { error: unknown; action?: ReactNode }): ReactNode {
  if (error === null || error === undefined) return null;
  return (
    <Note tone="danger" action={action}>
      {errorText(error)}
    </Note>
  );
}
