/** A new day changes what is due today, with no write to announce it. */
import { queries } from "./queries";

/** Fetches everything again at midnight. A timer stalls while the computer sleeps, so the user's return counts too. */
export function followDay(): void {
  let midnight = 0;
  let timer: number | undefined;
  const wait = (): void => {
    midnight = new Date().setHours(24, 0, 0, 0);
    clearTimeout(timer);
    timer = window.setTimeout(refresh, midnight - Date.now());
  };
  const refresh = (): void => {
    void queries.invalidateQueries();
    wait();
  };
  for (const event of ["focus", "pointerover"]) addEventListener(event, () => Date.now() >= midnight && refresh());
  wait();
}
