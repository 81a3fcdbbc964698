import { Menu as Base } from "@base-ui/react/menu";
import type { ReactElement, ReactNode } from "react";
import type { Action } from "../state/actions";
import { Kbd } from "./Badge";
import { attempt } from "../state/toast";

/** A drop-down of actions. `trigger` is a `Button` or an `IconButton`. */
export function Menu({
  trigger,
  actions,
}: {
  trigger: ReactElement<Record<string, unknown>>;
  actions: Action[];
}): ReactNode {
  return (
    <Base.Root modal={false}>
      <Base.Trigger render={trigger} />
      <Base.Portal>
        <Base.Positioner align="end" sideOffset={4} className="z-40">
          <Base.Popup className="min-w-44 rounded-lg border bg-surface p-1 shadow-lg outline-none">
            {actions.map(({ id, title, icon: Icon, keys, run }) => (
              <Base.Item
                key={id}
                onClick={() => void attempt(run)}
                className="flex h-7 items-center gap-2 rounded px-2 outline-none data-highlighted:bg-selected"
              >
                {Icon && <Icon className="text-muted" />}
                <span className="flex-1 pr-3">{title}</span>
                {keys && <Kbd keys={keys} />}
              </Base.Item>
            ))}
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}
