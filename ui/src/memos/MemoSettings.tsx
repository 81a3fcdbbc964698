import type { ReactNode } from "react";

export default function MemoSettings(): ReactNode {
  return null;
}
