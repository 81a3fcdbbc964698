import type { ReactNode } from "react";

export default function ResearchScreen(): ReactNode {
  return null;
}
