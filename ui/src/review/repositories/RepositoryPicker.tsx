/** Ticks the repositories whose open pull requests belong in the inbox. */
import { useMutation, useQuery } from "@tanstack/react-query";
import { Lock, Settings2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { changeRepoSettings } from "../../backend/repositories";
import { call } from "../../backend/ipc";
import { Badge } from "../../components/Badge";
import { Button, IconButton } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { SearchInput } from "../../components/inputs";
import { ErrorNote, Loaded } from "../../components/states";
import { attempt } from "../../state/toast";
import { t } from "../../locales";
import { RepositoryDialog } from "./RepositoryDialog";

/** Past this many, searching is quicker than scrolling. */
const MOST_SHOWN = 100;

export function RepositoryPicker({ onClose }: { onClose: () => void }): ReactNode {
  const [search, setSearch] = useState("");
  const [editing, setEditing] = useState<string | null>(null);
  const [ticked, setTicked] = useState<ReadonlyMap<string, boolean>>(new Map());
  // It asks GitHub, so it does not follow the "review" topic.
  const all = useQuery({ queryKey: ["review-repositories"], queryFn: () => call("review_repositories"), gcTime: 0 });
  const tick = useMutation({
    mutationFn: ({ name, watched }: { name: string; watched: boolean }) => changeRepoSettings(name, { watched }),
    onSuccess: (_, { name, watched }) => setTicked((before) => new Map(before).set(name, watched)),
  });
  const close = (): void => {
    if (ticked.size > 0) void attempt(() => call("review_refresh"));
    onClose();
  };

  if (editing) return <RepositoryDialog repo={editing} onClose={() => setEditing(null)} />;

  const typed = search.trim();
  const known = all.data?.repositories ?? [];
  const found = known.filter(({ name, description }) =>
    `${name} ${description ?? ""}`.toLowerCase().includes(typed.toLowerCase()),
  );
  // Any repository that the token can read may be named, a public one of strangers too.
  const isNew =
    /^[\w.-]+\/[\w.-]+$/.test(typed) && !known.some(({ name }) => name.toLowerCase() === typed.toLowerCase());
  const named = isNew
    ? [{ name: typed, description: t("pr.picker.by_name"), private: false, owned: false, watched: false }]
    : [];
  return (
    <Dialog
      title={t("pr.picker")}
      onClose={close}
      wide
      footer={
        <>
          <p className="min-w-0 flex-1 text-xs text-muted">{t("pr.picker.hint")}</p>
          <Button variant="primary" onClick={close}>
            {t("pr.picker.done")}
          </Button>
        </>
      }
    >
      <SearchInput
        data-autofocus
        placeholder={t("pr.picker.search")}
        value={search}
        onChange={(event) => setSearch(event.target.value)}
      />
      <ErrorNote error={tick.error} />
      {all.data?.problems.map((problem, index) => (
        <ErrorNote key={index} error={problem} />
      ))}
      <div className="flex h-72 flex-col overflow-y-auto rounded-lg border">
        <Loaded query={all}>
          {() => (
            <ul className="divide-y">
              {[...found.slice(0, MOST_SHOWN), ...named].map(
                ({ name, description, owned, watched, private: hidden }) => (
                  <li key={name} className="flex items-center gap-2 pr-1.5 hover:bg-raised">
                    <label className="flex h-9 min-w-0 flex-1 items-center gap-2 pl-3">
                      <input
                        type="checkbox"
                        checked={ticked.get(name) ?? watched}
                        onChange={(event) => tick.mutate({ name, watched: event.target.checked })}
                      />
                      <span className="truncate">{name}</span>
                      {hidden && <Lock aria-label={t("pr.picker.private")} className="size-3! text-muted" />}
                      <span className="min-w-0 flex-1 truncate text-xs text-muted">{description}</span>
                    </label>
                    {owned && <Badge>{t("pr.picker.owned")}</Badge>}
                    <IconButton
                      icon={Settings2}
                      label={t("pr.repo.title", { repo: name })}
                      onClick={() => setEditing(name)}
                    />
                  </li>
                ),
              )}
              {(found.length > MOST_SHOWN || found.length + named.length === 0) && (
                <li className="p-4 text-center text-muted">
                  {found.length > 0 ? t("pr.and_more", { count: found.length - MOST_SHOWN }) : t("pr.no_match")}
                </li>
              )}
            </ul>
          )}
        </Loaded>
      </div>
    </Dialog>
  );
}
