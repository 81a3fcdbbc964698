import { type ComponentType, type ReactNode, useEffect } from "react";
import { createStore } from "../state/createStore";
import { Failed } from "./states";

/** `load` fetches the code ahead of the first use. It never rejects: the component shows the failure. */
export type Deferred<P> = ComponentType<P> & { load: () => Promise<void> };

/** Like `lazy`, without Suspense, which holds a component back for 300 ms even when its code loads in 5. */
export function deferred<P extends object>(fetch: () => Promise<{ default: ComponentType<P> }>): Deferred<P> {
  const loaded = createStore<{ View?: ComponentType<P>; error?: unknown }>({});
  const load = (): Promise<void> =>
    fetch().then(
      (module) => loaded.set({ View: module.default }),
      (error: unknown) => loaded.set({ error }),
    );
  function Deferred(props: P): ReactNode {
    const { View, error } = loaded.useValue();
    useEffect(() => {
      if (!loaded.get().View) void load();
    }, []);
    if (View) return <View {...props} />;
    return error === undefined ? null : <Failed error={error} retry={load} />;
  }
  return Object.assign(Deferred, { load });
}
