/** What stands in for the sidebar on a phone. */
import { Plus, Search, Settings } from "lucide-react";
import type { ReactNode } from "react";
import type { Screen } from "../backend/types/Screen";
import { IconButton } from "../components/Button";
import { sidebarSlot } from "../components/panes";
import { t } from "../locales";
import { navigate, useRoute } from "../state/route";
import { SCREENS } from "./screens";

/** The screen's own entries in a row. Today has none, and lends its header to search and settings. */
export function PhoneTop({ onSearch }: { onSearch: () => void }): ReactNode {
  const { screen } = useRoute();
  return (
    <nav aria-label={t("common.sidebar")} data-views className="shrink-0">
      <div ref={sidebarSlot.set} className="flex gap-px overflow-x-auto border-b px-1 py-0.5 empty:hidden" />
      {screen === "today" && (
        <div className="absolute top-0.5 right-1 z-10 flex">
          <IconButton icon={Search} label={t("palette.open")} onClick={onSearch} />
          <IconButton icon={Settings} label={t("screen.settings")} onClick={() => navigate("settings")} />
        </div>
      )}
    </nav>
  );
}

function Tab({ name }: { name: Screen }): ReactNode {
  const { icon: Icon } = SCREENS[name];
  return (
    <button
      type="button"
      aria-current={useRoute().screen === name ? "page" : undefined}
      onClick={() => navigate(name)}
      className="flex h-14 flex-col items-center justify-center gap-1 text-[11px] leading-3 text-muted aria-[current]:text-accent"
    >
      <Icon className="size-5" />
      {t(`screen.${name}`)}
    </button>
  );
}

export function PhoneTabs({ onCapture }: { onCapture: () => void }): ReactNode {
  return (
    <nav
      aria-label={t("phone.sections")}
      className="grid shrink-0 grid-cols-5 border-t pb-[env(safe-area-inset-bottom)]"
    >
      <Tab name="today" />
      <Tab name="memos" />
      <button
        type="button"
        aria-label={t("tray.capture")}
        onClick={onCapture}
        className="m-auto flex size-11 items-center justify-center rounded-full bg-accent text-on-accent"
      >
        <Plus className="size-5" />
      </button>
      <Tab name="research" />
      <Tab name="review" />
    </nav>
  );
}
