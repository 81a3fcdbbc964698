import { Power, Search, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { deferred } from "../components/deferred";
import { call } from "../backend/ipc";
import type { Screen } from "../backend/types/Screen";
import { Kbd } from "../components/Badge";
import { keyLabel } from "../state/keyboard";
import { SidebarItem, sidebarSlot } from "../components/panes";
import { undoLast } from "../state/toast";
import { t } from "../locales";
import { memoActions } from "../memos/actions";
import { researchActions } from "../research/actions";
import { reviewActions } from "../review/actions";
import { settingsActions } from "./settingsActions";
import { useActions } from "../state/actions";
import { Boundary } from "./Boundary";
import { navigate, returnTo, useRoute } from "../state/route";
import { SCREEN_NAMES, SCREENS } from "./screens";

const Palette = deferred(() => import("./Palette"));

/** The sidebar, the current screen and the palette. */
export function Workspace(): ReactNode {
  const { screen } = useRoute();
  const [searching, setSearching] = useState(false);
  const { View } = SCREENS[screen];
  // Choosing the open screen again goes to its start.
  const open = (name: Screen): void => (name === screen ? navigate(name) : returnTo(name));
  useActions([
    { id: "palette", title: t("palette.open"), keys: "mod+k", hidden: true, run: () => setSearching(true) },
    ...memoActions(),
    ...researchActions(),
    ...reviewActions(),
    ...SCREEN_NAMES.map((name) => {
      const { icon, keys } = SCREENS[name];
      return {
        id: `go.${name}`,
        title: t("action.go", { screen: t(`screen.${name}`) }),
        icon,
        keys,
        run: () => open(name),
      };
    }),
    { id: "undo", title: t("common.undo"), icon: Undo2, keys: "mod+z", run: undoLast },
    ...settingsActions(),
    { id: "quit", title: t("tray.quit"), icon: Power, keys: "mod+q", run: () => call("app_quit") },
  ]);
  return (
    <div className="flex h-full">
      <nav aria-label={t("common.sidebar")} className="flex w-48 shrink-0 flex-col border-r wide:w-55">
        <div className="flex h-12 shrink-0 items-center border-b px-2">
          <button
            type="button"
            onClick={() => setSearching(true)}
            className="flex h-7 w-full items-center gap-2 rounded-md px-2 text-muted hover:bg-raised"
          >
            <Search />
            <span className="flex-1 text-left">{t("palette.open")}</span>
            <Kbd keys="mod+k" />
          </button>
        </div>
        <div className="flex flex-col gap-px p-2">
          {SCREEN_NAMES.map((name) => (
            <SidebarItem
              key={name}
              icon={SCREENS[name].icon}
              label={t(`screen.${name}`)}
              title={keyLabel(SCREENS[name].keys)}
              active={name === screen}
              onClick={() => open(name)}
            />
          ))}
        </div>
        <div ref={sidebarSlot.set} className="min-h-0 overflow-y-auto px-2 pb-2 not-empty:border-t" />
      </nav>
      <main className="flex min-w-0 flex-1 bg-surface">
        <h1 className="sr-only">{t(`screen.${screen}`)}</h1>
        <Boundary key={screen} screen={screen}>
          <View />
        </Boundary>
      </main>
      {searching && <Palette onClose={() => setSearching(false)} />}
    </div>
  );
}
