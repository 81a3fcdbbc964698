import type { Action } from "../shell/actions";

/** What the palette offers on every screen. This file is in the first bundle, so it imports little. */
export function researchActions(): Action[] {
  return [];
}
