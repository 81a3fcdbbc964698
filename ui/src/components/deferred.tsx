import { type ComponentType, type ReactNode, useEffect } from "react";
import { createStore } from "../state/createStore";
import { Failed } from "./states";

/** Like `lazy`, without Suspense, which holds a component back for 300 ms even when its code loads in 5. */
export function deferred<P extends object>(load: () => Promise<{ default: ComponentType<P> }>): ComponentType<P> {
  const loaded = createStore<{ View?: ComponentType<P>; error?: unknown }>({});
  const start = (): Promise<void> =>
    load().then(
      (module) => loaded.set({ View: module.default }),
      (error: unknown) => loaded.set({ error }),
    );
  return function Deferred(props: P): ReactNode {
    const { View, error } = loaded.useValue();
    useEffect(() => {
      if (!loaded.get().View) void start();
    }, []);
    if (View) return <View {...props} />;
    return error === undefined ? null : <Failed error={error} retry={start} />;
  };
}
