import { useQuery } from "@tanstack/react-query";
import { Ellipsis, ListChecks, Plus, Search, SearchX, StickyNote, Upload } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { call } from "../backend/ipc";
import type { MemoEntry } from "../backend/types/memos/MemoEntry";
import { Button, IconButton } from "../components/Button";
import { SearchInput } from "../components/inputs";
import { isComposing } from "../state/keyboard";
import { Menu } from "../components/Menu";
import { DetailPane, ListPane, PaneHeader } from "../components/panes";
import { Empty, Failed, Loaded, Loading } from "../components/states";
import { attempt } from "../state/toast";
import { t } from "../locales";
import { type Action, useActions } from "../state/actions";
import { useKept } from "../state/kept";
import { usePhone } from "../state/phone";
import { goUp, navigate, useRoute } from "../state/route";
import { importing, importMemos, transferActions } from "./actions";
import { EmptyTrash } from "./EmptyTrash";
import { ImportDialog } from "./imports/ImportDialog";
import { PastImports } from "./imports/PastImports";
import { MemoDetail } from "./MemoDetail";
import { MemoInput } from "./MemoInput";
import { idsOf, MemoRows, toggled } from "./MemoRows";
import { QuestionFilter } from "./QuestionFilter";
import { Selection } from "./Selection";
import { type Row, useMemoList } from "./useMemoList";
import { describeView, isCategory, openView, type ViewName, Views } from "./Views";

const select = (memo: { id: number } | undefined): void => navigate("memos", memo?.id);
const closeImports = (): void => importing.set(null);

/** The route's item is a memo's id, `ask` to put the cursor in the search field, or `ask:` and a question. */
export default function MemosScreen(): ReactNode {
  const { item } = useRoute();
  const name = openView.useValue();
  const dialog = importing.useValue();
  const [search, setSearch] = useKept("memos.search", { typed: "", asked: false });
  const searchField = useRef<HTMLInputElement>(null);
  const newField = useRef<HTMLTextAreaElement>(null);
  const words = search.typed.trim();
  const { view, icon, title } = describeView(name);
  const list = useMemoList(view, words, search.asked);
  const selected = item !== null && /^\d+$/.test(item) ? Number(item) : null;

  const onePane = usePhone();
  const [picked, setPicked] = useState<number[] | null>(null);
  // Of a repeat's rows in the agenda, the one that was chosen.
  const [chosenKey, setChosenKey] = useState<string | null>(null);
  const own = list.rows?.filter(({ memo }) => memo?.id === selected) ?? [];
  const current = own.find(({ key }) => key === chosenKey) ?? own[0];

  const first = list.stale ? undefined : list.rows?.find(({ memo }) => memo)?.memo;
  useEffect(() => {
    if (item === "ask") searchField.current?.focus();
    if (item?.startsWith("ask:")) {
      setSearch({ typed: item.slice("ask:".length), asked: true });
      select(undefined);
    } else if (selected === null && ((first && !onePane) || item !== null)) select(onePane ? undefined : first);
  }, [item, selected, first, onePane, setSearch]);

  // When the selected memo leaves the list, as when it is done, the one that takes its place is selected.
  const place = useRef<{ id: number; index: number } | null>(null);
  useEffect(() => {
    const memos = list.rows?.flatMap(({ memo }) => memo ?? []) ?? [];
    const [before, index] = [place.current, memos.findIndex(({ id }) => id === selected)];
    place.current = selected !== null && index >= 0 && !list.stale ? { id: selected, index } : null;
    if (index >= 0 || before?.id !== selected || list.stale) return;
    if (onePane) goUp();
    else select(memos[before.index] ?? memos.at(-1));
  }, [list.rows, list.stale, selected, onePane]);

  const find = (typed: string, asked = false): void => {
    setSearch({ typed, asked });
    setPicked(null);
    select(undefined);
  };
  const openRow = ({ key, memo }: Row): void => {
    setChosenKey(key);
    select(memo);
  };
  const startPicking: Action = {
    id: "memo.select",
    title: t("memo.select.several"),
    icon: ListChecks,
    keys: "x",
    run: () => setPicked(current?.memo ? toggled(picked, current.memo.id) : (picked ?? [])),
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
    startPicking,
  ]);

  return (
    <>
      <Views active={name} words={words} onOpen={open} onFind={find} />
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
          <IconButton
            icon={ListChecks}
            label={startPicking.title}
            keys="x"
            aria-pressed={picked !== null}
            onClick={() => setPicked(picked ? null : [])}
          />
          <Menu trigger={<IconButton icon={Ellipsis} label={t("memo.transfer")} />} actions={transferActions()} />
        </PaneHeader>
        <div className="shrink-0 border-b px-3 py-2.5">
          {picked ? (
            <Selection
              ids={picked}
              closed={!words && (name === "done" || name === "trash")}
              onAll={() => setPicked(idsOf(list.rows ?? []))}
              onEnd={() => setPicked(null)}
            />
          ) : list.answer ? (
            <QuestionFilter answer={list.answer} />
          ) : words ? (
            <p className="text-xs leading-5 text-muted">{t("memo.search.hint")}</p>
          ) : name === "trash" ? (
            <EmptyTrash disabled={!first} />
          ) : (
            <MemoInput field={newField} onSaved={onePane ? undefined : select} />
          )}
        </div>
        {list.error ? (
          <Failed error={list.error} retry={list.retry} />
        ) : !list.rows ? (
          <Loading />
        ) : list.rows.length > 0 ? (
          <MemoRows
            key={words ? "search" : name}
            keptAs={words ? undefined : `memos.list.${name}`}
            label={title}
            rows={list.rows}
            current={current}
            picked={picked}
            onOpen={openRow}
            onPick={setPicked}
            onEnd={list.loadMore}
          />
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
        {picked ? (
          <>
            <PaneHeader />
            <Empty
              icon={ListChecks}
              title={t("memo.select.count", { count: picked.length })}
              hint={t("memo.select.hint")}
            />
          </>
        ) : selected === null ? (
          <>
            <PaneHeader />
            {list.rows?.length === 0 && !words && name === "all" && (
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
          <Selected key={selected} id={selected} listed={current?.memo} isOccurrence={!words && name === "upcoming"} />
        )}
      </DetailPane>
      {dialog === "past" && <PastImports onClose={closeImports} />}
      {dialog !== "past" && dialog && <ImportDialog chosen={dialog} onClose={closeImports} />}
    </>
  );
}

/** Loads the memo by itself, since a notification may lead to one that is not in the open list. */
function Selected({ id, listed, isOccurrence }: { id: number; listed?: MemoEntry; isOccurrence: boolean }): ReactNode {
  const memo = useQuery({ queryKey: ["memo", id], queryFn: () => call("memo_get", { id }), placeholderData: listed });
  return (
    <Loaded query={memo}>
      {(loaded) => (
        <MemoDetail
          memo={loaded}
          occurrence={(isOccurrence && loaded.reminder?.repeat_text && listed?.event) || undefined}
        />
      )}
    </Loaded>
  );
}
