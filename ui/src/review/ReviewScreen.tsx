import type { ReactNode } from "react";

export default function ReviewScreen(): ReactNode {
  return null;
}
