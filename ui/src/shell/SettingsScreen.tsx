import type { ReactNode } from "react";
import { DetailPane, PaneHeader, SidebarItem, SidebarSection } from "../components/panes";
import { t } from "../locales";
import { Warnings } from "../settings/Warnings";
import { navigate, useRoute } from "../state/route";
import { useKeptScroll } from "../components/keptScroll";
import { PAGE_NAMES, PAGES } from "./settingsPages";

export default function SettingsScreen(): ReactNode {
  const { item } = useRoute();
  const current = PAGE_NAMES.find((name) => name === item) ?? "general";
  const { Page } = PAGES[current];
  return (
    <DetailPane label={t("screen.settings")}>
      <SidebarSection>
        {PAGE_NAMES.map((name) => (
          <SidebarItem
            key={name}
            icon={PAGES[name].icon}
            label={t(`settings.page.${name}`)}
            active={name === current}
            onClick={() => navigate("settings", name)}
          />
        ))}
      </SidebarSection>
      <PaneHeader title={t(`settings.page.${current}`)} />
      <div key={current} ref={useKeptScroll(`settings.${current}.scroll`)} className="overflow-y-auto">
        <div className="mx-auto flex max-w-180 flex-col gap-6 p-6 phone:p-3">
          <Warnings />
          <Page />
        </div>
      </div>
    </DetailPane>
  );
}
