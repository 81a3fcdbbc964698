import { Menu as Base } from "@base-ui/react/menu";
import { type ReactElement, type ReactNode, useId } from "react";
import type { Action } from "../state/actions";
import { Kbd } from "./Badge";
import { attempt } from "../state/toast";

export interface MenuProps {
  trigger: ReactElement<Record<string, unknown>>;
  actions: Action[];
}

/** What `Menu` becomes at its first use, which is why it starts open. */
export function OpenedMenu({ trigger, actions }: MenuProps): ReactNode {
  const id = useId();
  return (
    <Base.Root modal={false} defaultOpen defaultTriggerId={id}>
      <Base.Trigger id={id} render={trigger} />
      <Base.Portal>
        <Base.Positioner align="end" sideOffset={4} className="z-40">
          <Base.Popup className="min-w-44 rounded-lg border bg-surface p-1 shadow-lg outline-none">
            {actions.map(({ id, title, icon: Icon, keys, run }) => (
              <Base.Item
                key={id}
                onClick={() => void attempt(run)}
                className="flex h-7 items-center gap-2 rounded px-2 outline-none data-highlighted:bg-selected phone:h-11"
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
