/** What only a served page does as it starts. The app never loads this. */
import { CloudOff } from "lucide-react";
import type { ReactNode } from "react";
import { createRoot } from "react-dom/client";
import { connect, pair } from "../backend/http";
import { on } from "../backend/ipc";
import { loadLanguage, t } from "../locales";
import { createStore } from "../state/createStore";
import { followWidth } from "../state/phone";
import { queries } from "../state/queries";
import { followHistory } from "../state/route";
import { applyTheme, browserLanguage } from "../state/status";
import { Pairing } from "./Pairing";

const PAIR = "#pair=";
const offline = createStore(false);

export function Offline(): ReactNode {
  return (
    <div role="status" className="pointer-events-none fixed inset-x-0 top-13 z-50 flex justify-center">
      {offline.useValue() && (
        <p className="flex items-center gap-2 rounded-full border bg-raised px-3 py-1 text-xs shadow-lg">
          <CloudOff className="text-warning" />
          {t("pairing.offline")}
        </p>
      )}
    </div>
  );
}

function addToHead(): void {
  const links = { manifest: "/manifest.webmanifest", icon: "/icon.png", "apple-touch-icon": "/icon.png" };
  for (const [rel, href] of Object.entries(links)) {
    document.head.append(Object.assign(document.createElement("link"), { rel, href }));
  }
  // The keyboard then shortens the page, instead of covering a field at its foot.
  const viewport = document.querySelector<HTMLMetaElement>("meta[name=viewport]");
  if (viewport) viewport.content += ", viewport-fit=cover, interactive-widget=resizes-content";
}

/** Gives the refusal of the link's code, if there is one. The code leaves the address and the history first. */
async function pairByLink(): Promise<unknown> {
  if (!location.hash.startsWith(PAIR)) return undefined;
  const code = location.hash.slice(PAIR.length);
  history.replaceState(null, "", "/");
  return pair(code).catch((refusal: unknown) => refusal);
}

/** Whether this browser is let in. If not, the page that pairs it is drawn in `root`. */
export async function enter(root: HTMLElement): Promise<boolean> {
  followWidth();
  addToHead();
  addEventListener("hashchange", () => location.hash.startsWith(PAIR) && location.reload());
  // A used link does no harm in a browser that is paired already.
  const refusal = await pairByLink();
  try {
    await connect();
  } catch (failure) {
    await loadLanguage(browserLanguage());
    applyTheme();
    createRoot(root).render(<Pairing failure={refusal ?? failure} />);
    return false;
  }
  followHistory();
  await on("connection", (state) => {
    // Nothing stays on the screen of a device that was removed.
    if (state === "unpaired") return location.reload();
    if (state === "online" && offline.get()) void queries.invalidateQueries();
    offline.set(state === "offline");
  });
  return true;
}
