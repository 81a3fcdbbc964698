import { Plus, Power, Undo2 } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { deferred } from "../components/deferred";
import { call, inBrowser } from "../backend/ipc";
import type { Screen } from "../backend/types/Screen";
import { usePhone } from "../state/phone";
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
import { PhoneTabs, PhoneTop } from "./PhoneBars";
import { Sidebar } from "./Sidebar";

const Palette = deferred(() => import("./Palette"));
const CaptureDialog = deferred(() => import("./CaptureDialog"));

/** The sidebar or a phone's bars, the current screen and the palette. */
export function Workspace(): ReactNode {
  const { screen, item } = useRoute();
  const phone = usePhone();
  const [capturing, setCapturing] = useState(false);
  const [searching, setSearching] = useState(false);
  // A phone shows its keyboard only for a field that takes the focus during the tap.
  useEffect(() => void (phone && CaptureDialog.load()), [phone]);
  const { View } = SCREENS[screen];
  // Choosing the open screen again goes to its start.
  const open = (name: Screen): void => (name === screen ? navigate(name) : returnTo(name));
  const capture = {
    id: "memo.new",
    title: t("tray.capture"),
    icon: Plus,
    keys: "mod+n",
    run: () => setCapturing(true),
  };
  useActions([
    { id: "palette", title: t("palette.open"), keys: "mod+k", hidden: true, run: () => setSearching(true) },
    // It takes the place of the action that shows the capture window.
    ...(inBrowser ? [capture] : []),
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
    ...(inBrowser
      ? []
      : [{ id: "quit", title: t("tray.quit"), icon: Power, keys: "mod+q", run: () => call("app_quit") }]),
  ]);
  const search = (): void => setSearching(true);
  return (
    <div data-frame={item === null ? "list" : "item"} className="relative flex h-full phone:flex-col">
      {phone ? <PhoneTop onSearch={search} /> : <Sidebar onSearch={search} onOpen={open} />}
      <main className="relative flex min-h-0 min-w-0 flex-1 bg-surface">
        <h1 className="sr-only">{t(`screen.${screen}`)}</h1>
        <Boundary key={screen} screen={screen}>
          <View />
        </Boundary>
      </main>
      {phone && <PhoneTabs onCapture={capture.run} />}
      {searching && <Palette onClose={() => setSearching(false)} />}
      {capturing && <CaptureDialog onClose={() => setCapturing(false)} />}
    </div>
  );
}
