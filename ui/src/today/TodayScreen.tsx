import type { ReactNode } from "react";

export default function TodayScreen(): ReactNode {
  return null;
}
