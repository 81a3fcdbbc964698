import type { ReactNode } from "react";

export default function MemosScreen(): ReactNode {
  return null;
}
