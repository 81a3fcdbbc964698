import { useQuery } from "@tanstack/react-query";
import { Ellipsis, Plus, Search, SearchX, StickyNote, Upload } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { call } from "../backend/ipc";
import type { Memo } from "../backend/types/memos/Memo";
import { Button, IconButton } from "../components/Button";
import { SearchInput } from "../components/inputs";
import { isComposing } from "../state/keyboard";
import { Menu } from "../components/Menu";
import { DetailPane, ListPane, PaneHeader } from "../components/panes";
import { Empty, Failed, Loaded, Loading } from "../components/states";
import { attempt } from "../state/toast";
import { VirtualList } from "../components/VirtualList";
import { t } from "../locales";
import { useActions } from "../state/actions";
import { useKept } from "../state/kept";
import { navigate, useRoute } from "../state/route";
import { doubtfulFile, importMemos, transferActions } from "./actions";
import { EmptyTrash } from "./EmptyTrash";
import { ImportDialog } from "./ImportDialog";
import { MemoDetail } from "./MemoDetail";
import { MemoInput } from "./MemoInput";
import { MemoRow } from "./MemoRow";
import { QuestionFilter } from "./QuestionFilter";
import { useMemoList } from "./useMemoList";
import { describeView, isCategory, openView, type ViewName, Views } from "./Views";

const ROW_HEIGHT = 54;
const keyOf = (memo: Memo): string => String(memo.id);
const select = (memo: Memo | undefined): void => navigate("memos", memo?.id);

/** The route's item is a memo's id, or `ask` to put the cursor in the search field. */
export default function MemosScreen(): ReactNode {
  const { item } = useRoute();
  const name = openView.useValue();
  const file = doubtfulFile.useValue();
  const [search, setSearch] = useKept("memos.search", { typed: "", asked: false });
  const searchField = useRef<HTMLInputElement>(null);
  const newField = useRef<HTMLTextAreaElement>(null);
  const words = search.typed.trim();
  const { view, icon, title } = describeView(name);
  const list = useMemoList(view, words, search.asked);
  const selected = item !== null && /^\d+$/.test(item) ? Number(item) : null;

  const first = list.stale ? undefined : list.memos?.[0];
  useEffect(() => {
    if (item === "ask") searchField.current?.focus();
    if (selected === null && (first || item !== null)) select(first);
  }, [item, selected, first]);

  // When the selected memo leaves the list, as when it is done, the one that takes its place is selected.
  const place = useRef<{ id: number; index: number } | null>(null);
  useEffect(() => {
    const rows = list.memos ?? [];
    const [before, index] = [place.current, rows.findIndex(({ id }) => id === selected)];
    place.current = selected !== null && index >= 0 && !list.stale ? { id: selected, index } : null;
    if (index < 0 && before?.id === selected && !list.stale) select(rows[before.index] ?? rows.at(-1));
  }, [list.memos, list.stale, selected]);

  const find = (typed: string, asked = false): void => {
    setSearch({ typed, asked });
    select(undefined);
  };
  const open = (next: ViewName): void => {
    openView.set(next);
    find("");
  };
  const write = (): void => {
    if (words || name === "trash") open("all");
    requestAnimationFrame(() => newField.current?.focus());
  };
  useActions([
    { id: "memo.write", title: t("capture.label"), icon: Plus, keys: "n", hidden: true, run: write },
    { id: "memo.ask", title: t("memo.search"), icon: Search, keys: "/", run: () => searchField.current?.focus() },
  ]);

  return (
    <>
      <Views active={words ? null : name} onOpen={open} />
      <ListPane label={title}>
        <PaneHeader>
          <SearchInput
            ref={searchField}
            placeholder={t("memo.search")}
            value={search.typed}
            onChange={(event) => find(event.target.value)}
            onEnter={() => find(search.typed, true)}
            onKeyDown={(event) => {
              if (isComposing(event.nativeEvent)) return;
              if (event.key === "Escape" && search.typed) find("");
              else if (event.key === "Escape" || event.key === "ArrowDown") event.currentTarget.blur();
            }}
            className="-ml-1 flex-1"
          />
          <Menu trigger={<IconButton icon={Ellipsis} label={t("memo.transfer")} />} actions={transferActions()} />
        </PaneHeader>
        <div className="shrink-0 border-b px-3 py-2.5">
          {list.answer ? (
            <QuestionFilter answer={list.answer} />
          ) : words ? (
            <p className="text-xs leading-5 text-muted">{t("memo.search.hint")}</p>
          ) : name === "trash" ? (
            <EmptyTrash disabled={!first} />
          ) : (
            <MemoInput field={newField} onSaved={select} />
          )}
        </div>
        {list.error ? (
          <Failed error={list.error} retry={list.retry} />
        ) : !list.memos ? (
          <Loading />
        ) : list.memos.length > 0 ? (
          <VirtualList
            key={words ? "search" : name}
            keptAs={words ? undefined : `memos.list.${name}`}
            label={title}
            items={list.memos}
            keyOf={keyOf}
            selected={item}
            onSelect={select}
            rowHeight={ROW_HEIGHT}
            onEnd={list.loadMore}
          >
            {(memo) => <MemoRow memo={memo} />}
          </VirtualList>
        ) : words ? (
          <Empty icon={SearchX} title={t("memo.empty.search")} hint={t("memo.empty.search.hint")} />
        ) : (
          <Empty
            icon={icon}
            title={t("memo.none")}
            hint={t(isCategory(name) ? "memo.empty.category" : `memo.empty.${name}`)}
          />
        )}
      </ListPane>
      <DetailPane label={t("memo.detail")}>
        {selected === null ? (
          <>
            <PaneHeader />
            {list.memos?.length === 0 && !words && name === "all" && (
              <Empty icon={StickyNote} title={t("memo.welcome")} hint={t("memo.welcome.hint")}>
                <Button icon={Plus} onClick={write}>
                  {t("capture.label")}
                </Button>
                <Button icon={Upload} onClick={() => void attempt(importMemos)}>
                  {t("memo.import")}
                </Button>
              </Empty>
            )}
          </>
        ) : (
          <Selected key={selected} id={selected} listed={list.memos?.find(({ id }) => id === selected)} />
        )}
      </DetailPane>
      {file !== null && <ImportDialog key={file} file={file} />}
    </>
  );
}

/** Loads the memo by itself, since a notification may lead to one that is not in the open list. */
function Selected({ id, listed }: { id: number; listed: Memo | undefined }): ReactNode {
  const memo = useQuery({ queryKey: ["memo", id], queryFn: () => call("memo_get", { id }), placeholderData: listed });
  return <Loaded query={memo}>{(loaded) => <MemoDetail memo={loaded} />}</Loaded>;
}
