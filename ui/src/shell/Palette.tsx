import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Command } from "cmdk";
import { FileDiff, GitPullRequest, type LucideIcon, Search, StickyNote, Telescope } from "lucide-react";
import { type ReactNode, useState } from "react";
import { call } from "../backend/ipc";
import type { Found } from "../backend/types/overview/Found";
import { Kbd } from "../components/Badge";
import { Modal } from "../components/Dialog";
import { isComposing } from "../state/keyboard";
import { ErrorNote } from "../components/states";
import { attempt } from "../state/toast";
import { t } from "../locales";
import { formatAgo, formatDayAndTime } from "../locales/format";
import { useTitles } from "../research/titles";
import { itemOf } from "../review/verdict";
import { currentActions } from "../state/actions";
import { navigate } from "../state/route";

interface Entry {
  id: string;
  title: string;
  icon?: LucideIcon;
  detail?: string;
  keys?: string;
  run: () => unknown;
}

const LONGEST_TITLE = 200;

function matches(
  { memos, research, pulls, reviews }: Found,
  titles: ReturnType<typeof useTitles>,
): [string, Entry[]][] {
  return [
    [
      t("screen.memos"),
      memos.map(({ id, content, reminder, created_at }) => ({
        id: `memo ${id}`,
        title: content,
        icon: StickyNote,
        detail: reminder ? formatDayAndTime(reminder.listed_at) : formatAgo(created_at),
        run: () => navigate("memos", id),
      })),
    ],
    [
      t("screen.research"),
      research.map(({ id, goal, updated_at }) => ({
        id: `task ${id}`,
        title: titles[id] ?? goal,
        icon: Telescope,
        detail: formatAgo(updated_at),
        run: () => navigate("research", id),
      })),
    ],
    [
      t("screen.review"),
      [
        ...pulls.map(({ repo, number, title }) => {
          const name = `${repo}#${number}`;
          return { id: name, title, icon: GitPullRequest, detail: name, run: () => navigate("review", name) };
        }),
        ...reviews.map((review) => ({
          id: `review ${review.id}`,
          title: review.title,
          icon: review.pull ? GitPullRequest : FileDiff,
          detail: review.pull ? review.subject : formatAgo(review.created_at),
          run: () => navigate("review", itemOf(review)),
        })),
      ],
    ],
  ];
}

/** Searches memos, reports and pull requests, and runs any action that is on offer. */
export default function Palette({ onClose }: { onClose: () => void }): ReactNode {
  const [actions] = useState(() => currentActions().filter((action) => !action.hidden));
  const [typed, setTyped] = useState("");
  const [highlighted, setHighlighted] = useState("");
  const words = typed.trim();
  const found = useQuery({
    queryKey: ["overview", "search", words],
    queryFn: () => call("overview_search", { words }),
    enabled: words !== "",
    placeholderData: keepPreviousData,
  });

  const titles = useTitles();
  const wanted = words.toLowerCase().split(/\s+/);
  const research = { id: "research these words", title: t("palette.research", { words }), icon: Telescope };
  const groups: [string, Entry[]][] = [
    [t("palette.actions"), actions.filter(({ title }) => wanted.every((word) => title.toLowerCase().includes(word)))],
    ...(words && found.data ? matches(found.data, titles) : []),
    [t("palette.more"), words ? [{ ...research, run: () => navigate("research", `new:${words}`) }] : []],
  ];
  // Results arrive after the keystroke, so the first entry stays chosen until the user moves.
  const ids = groups.flatMap(([, entries]) => entries.map(({ id }) => id));
  const [moved, setMoved] = useState(false);
  const chosen = moved && ids.includes(highlighted) ? highlighted : (ids[0] ?? "");

  const choose = ({ run }: Entry): void => {
    onClose();
    // Once the dialog has given the focus back, so that the action can move it.
    setTimeout(() => void attempt(run));
  };
  return (
    <Modal label={t("palette.open")} onClose={onClose} className="mx-auto mt-[12vh] w-150">
      <Command
        label={t("palette.placeholder")}
        shouldFilter={false}
        vimBindings={false}
        loop
        value={chosen}
        onValueChange={setHighlighted}
        onPointerMoveCapture={() => setMoved(true)}
        onKeyDown={(event) => {
          if (event.key.startsWith("Arrow")) setMoved(true);
          if (event.key !== "Enter") return;
          // Ours, since cmdk ignores every Enter while some input methods are on.
          event.preventDefault();
          const entry = groups.flatMap(([, entries]) => entries).find(({ id }) => id === chosen);
          if (entry && !isComposing(event.nativeEvent)) choose(entry);
        }}
      >
        <div className="flex h-12 items-center gap-2.5 border-b px-4">
          <Search className="text-muted" />
          <Command.Input
            data-autofocus
            value={typed}
            onValueChange={(text) => {
              setTyped(text);
              setMoved(false);
            }}
            placeholder={t("palette.placeholder")}
            className="flex-1 text-base outline-none"
          />
        </div>
        <Command.List label={t("palette.open")} className="max-h-[min(400px,60vh)] scroll-py-8 overflow-y-auto p-1.5">
          {groups
            .filter(([, entries]) => entries.length > 0)
            .map(([heading, entries]) => (
              <Command.Group
                key={heading}
                heading={<p className="px-2.5 py-1.5 text-xs text-muted">{heading}</p>}
                value={heading}
              >
                {entries.map((entry) => (
                  <Command.Item
                    key={entry.id}
                    value={entry.id}
                    onSelect={() => choose(entry)}
                    className="flex h-8 items-center gap-2.5 rounded-md px-2.5 data-[selected=true]:bg-selected phone:h-11"
                  >
                    <span className="size-4 shrink-0 text-muted">{entry.icon && <entry.icon />}</span>
                    <span className="min-w-0 flex-1 truncate">{entry.title.slice(0, LONGEST_TITLE)}</span>
                    {entry.detail && (
                      <span className="max-w-48 truncate phone:max-w-24 text-xs text-muted">{entry.detail}</span>
                    )}
                    {entry.keys && <Kbd keys={entry.keys} />}
                  </Command.Item>
                ))}
              </Command.Group>
            ))}
        </Command.List>
        <ErrorNote error={found.error} />
      </Command>
    </Modal>
  );
}
