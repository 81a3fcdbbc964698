/** Starts the main window. */
import { QueryClientProvider } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { deferred } from "./components/deferred";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { call, inBrowser, on } from "./backend/ipc";
import type { Route } from "./backend/types/Route";
import type { Screen } from "./backend/types/Screen";
import { isTextField } from "./state/keyboard";
import { attempt, toast } from "./state/toast";
import { t } from "./locales";
import { runActionFor } from "./state/actions";
import { queries, refetchAffected } from "./state/queries";
import { routeInAddress } from "./state/address";
import { followDay } from "./state/day";
import { loadKept, readKept } from "./state/kept";
import { SCREEN_NAMES, SCREENS } from "./shell/screens";
import { navigate, returnTo } from "./state/route";
import { followStatus, useStatus } from "./state/status";
import { Toaster } from "./shell/Toaster";
import { Workspace } from "./shell/Workspace";
import { todayQuery } from "./today/query";

const Recovery = deferred(() => import("./shell/Recovery"));
let askedFor: Route | undefined;

function Root({ children }: { children: ReactNode }): ReactNode {
  const { view, language } = useStatus();
  return (
    <QueryClientProvider key={language} client={queries}>
      {view ? <Workspace /> : <Recovery />}
      <Toaster />
      {children}
    </QueryClientProvider>
  );
}

/** Tells the shell once the first screen is painted with its data. */
function reportReady(): void {
  const painted = document.querySelector("main") !== null && document.querySelector("[data-loading]") === null;
  // A window that is covered or minimised gets no animation frames, but it does get timers.
  if (!painted) return void setTimeout(reportReady, 10);
  const report = (): void => void attempt(async () => (await call("app_ready")) && toast(t("data.restored")));
  requestAnimationFrame(() => requestAnimationFrame(report));
}

/** All that the first screen needs is asked for at once, so that it is laid out and painted a single time. */
async function start(): Promise<void> {
  const prepare = async (screen: Screen): Promise<Screen> => {
    await Promise.all([SCREENS[screen].View.load(), screen === "today" && queries.prefetchQuery(todayQuery)]);
    return screen;
  };
  const element = document.getElementById("root") as HTMLElement;
  const browser = inBrowser ? await import("./shell/browser") : undefined;
  if (browser && !(await browser.enter(element))) return;
  askedFor ??= routeInAddress();
  const [{ route }, last] = await Promise.all([
    followStatus(),
    loadKept().then(() => prepare(SCREEN_NAMES.find((name) => name === readKept("screen")) ?? "today")),
    // Without it, the system's font shows.
    document.fonts.load('1em "Inter Variable"').catch(() => []),
  ]);
  // A click on a notification may have come meanwhile.
  const asked = askedFor ?? route;
  if (asked) navigate(asked.screen, asked.item);
  else returnTo(last);
  const root = createRoot(element);
  flushSync(() => root.render(<Root>{browser && <browser.Offline />}</Root>));
  if (!browser) reportReady();
}

addEventListener("keydown", runActionFor);
// The browser's own menu, with Reload and Back, is of use only for text.
addEventListener("contextmenu", (event) => {
  if (inBrowser) return;
  if (!isTextField(event.target as Element) && getSelection()?.isCollapsed !== false) event.preventDefault();
});
void on("changes", refetchAffected);
void on("navigate", (route) => {
  askedFor = route;
  navigate(route.screen, route.item);
});
followDay();
void start();
// The first date format loads the locale data, which can happen while those answers are on their way.
setTimeout(() => new Intl.DateTimeFormat().format());
