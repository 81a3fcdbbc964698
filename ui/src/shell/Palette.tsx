import type { ReactNode } from "react";

export default function Palette({ onClose }: { onClose: () => void }): ReactNode {
  onClose();
  return null;
}
