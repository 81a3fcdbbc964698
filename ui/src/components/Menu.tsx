import { cloneElement, type ComponentType, type ReactNode, useState } from "react";
import { attempt } from "../state/toast";
import type { MenuProps } from "./OpenedMenu";

/**
 * A drop-down of actions. `trigger` is a `Button` or an `IconButton`. Until its first use it is that button alone,
 * since the library behind the drop-down is larger than any screen.
 */
export function Menu(props: MenuProps): ReactNode {
  const [Opened, setOpened] = useState<ComponentType<MenuProps>>();
  if (Opened) return <Opened {...props} />;
  const open = async (): Promise<void> => {
    const { OpenedMenu } = await import("./OpenedMenu");
    setOpened(() => OpenedMenu);
  };
  return cloneElement(props.trigger, {
    "aria-haspopup": "menu",
    "aria-expanded": false,
    onClick: () => void attempt(open),
  });
}
