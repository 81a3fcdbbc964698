import type { ReactNode } from "react";

export default function ReviewSettings(): ReactNode {
  return null;
}
