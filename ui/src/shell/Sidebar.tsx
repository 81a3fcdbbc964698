import { Search } from "lucide-react";
import type { ReactNode } from "react";
import type { Screen } from "../backend/types/Screen";
import { Kbd } from "../components/Badge";
import { SidebarItem, sidebarSlot } from "../components/panes";
import { t } from "../locales";
import { keyLabel } from "../state/keyboard";
import { useRoute } from "../state/route";
import { SCREEN_NAMES, SCREENS } from "./screens";

export function Sidebar({ onSearch, onOpen }: { onSearch: () => void; onOpen: (name: Screen) => void }): ReactNode {
  const { screen } = useRoute();
  return (
    <nav aria-label={t("common.sidebar")} className="flex w-48 shrink-0 flex-col border-r wide:w-55">
      <div className="flex h-12 shrink-0 items-center border-b px-2">
        <button
          type="button"
          onClick={onSearch}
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
            onClick={() => onOpen(name)}
          />
        ))}
      </div>
      <div ref={sidebarSlot.set} className="min-h-0 overflow-y-auto px-2 pb-2 not-empty:border-t" />
    </nav>
  );
}
