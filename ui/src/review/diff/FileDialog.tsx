/** The changed files in reading order, with their viewed marks. Typing filters them, and Enter goes to one. */
import { type KeyboardEvent, type ReactNode, useState } from "react";
import type { FileMark } from "../../backend/types/review/FileMark";
import type { Finding } from "../../backend/types/review/Finding";
import { Badge } from "../../components/Badge";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { SearchInput } from "../../components/inputs";
import { ErrorNote } from "../../components/states";
import { t } from "../../locales";
import { LEVEL_NAMES, LEVELS } from "../verdict";
import { FileName } from "./headings";

const MOST_LISTED = 200;

interface FileDialogProps {
  paths: string[];
  marks: ReadonlyMap<string, FileMark>;
  findings: Finding[];
  /** Offered while files that the review left out can be added. */
  showSkipped?: () => void;
  onViewed: (path: string, viewed: boolean) => Promise<void>;
  onPick: (path: string) => void;
  onClose: () => void;
}

const reveal = (element: HTMLElement | null): void => element?.scrollIntoView({ block: "nearest" });

export function FileDialog({
  paths,
  marks,
  findings,
  showSkipped,
  onViewed,
  onPick,
  onClose,
}: FileDialogProps): ReactNode {
  const [search, setSearch] = useState("");
  const [active, setActive] = useState(0);
  const [error, setError] = useState<unknown>();
  const words = search.toLowerCase().split(/\s+/);
  const matching = paths.filter((path) => words.every((word) => path.toLowerCase().includes(word)));
  const listed = matching.slice(0, MOST_LISTED);
  const move = (event: KeyboardEvent): void => {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!by || listed.length === 0) return;
    event.preventDefault();
    setActive((active + by + listed.length) % listed.length);
  };
  return (
    <Dialog
      title={t("pr.file_list")}
      onClose={onClose}
      wide
      footer={showSkipped && <Button onClick={showSkipped}>{t("pr.skipped.show")}</Button>}
    >
      <SearchInput
        data-autofocus
        placeholder={t("pr.file_list.filter")}
        value={search}
        onChange={(event) => {
          setSearch(event.target.value);
          setActive(0);
        }}
        onKeyDown={move}
        onEnter={() => listed[active] !== undefined && onPick(listed[active])}
      />
      <ErrorNote error={error} />
      {listed.length === 0 && <p className="text-muted">{t("pr.no_match")}</p>}
      <ul className="-mx-2">
        {listed.map((path, index) => {
          const mark = marks.get(path);
          const own = findings.filter((finding) => finding.path === path);
          const worst = LEVEL_NAMES.find((level) => own.some((finding) => finding.level === level));
          return (
            <li
              key={path}
              ref={index === active && index > 0 ? reveal : undefined}
              className={`flex h-8 items-stretch rounded-md phone:h-11 ${index === active ? "bg-selected" : "hover:bg-raised"}`}
            >
              <label className="flex w-8 shrink-0 items-center justify-center phone:w-11">
                {mark && (
                  <input
                    type="checkbox"
                    aria-label={t("pr.viewed.file", { path })}
                    checked={mark.state === "viewed"}
                    onChange={(event) => void onViewed(path, event.target.checked).catch(setError)}
                  />
                )}
              </label>
              <button
                type="button"
                title={path}
                onClick={() => onPick(path)}
                className="flex min-w-0 flex-1 items-center gap-2 pr-2 text-left"
              >
                <FileName name={path} />
                {mark?.state === "changed" && <Badge tone="info">{t("finish.changed_since_viewed")}</Badge>}
                {worst && (
                  <Badge icon={LEVELS[worst].icon} tone={LEVELS[worst].tone} title={t("pr.findings")}>
                    {own.length}
                  </Badge>
                )}
                {mark && (
                  <span className="shrink-0 text-xs text-muted tabular-nums">{`+${mark.additions} −${mark.deletions}`}</span>
                )}
              </button>
            </li>
          );
        })}
      </ul>
      {matching.length > MOST_LISTED && (
        <p className="text-xs text-muted">{t("pr.and_more", { count: matching.length - MOST_LISTED })}</p>
      )}
    </Dialog>
  );
}
