/** Starts the capture window. It has a small bundle of its own, and is only ever hidden. */
import type { ReactNode } from "react";
import { createRoot } from "react-dom/client";
import { app } from "../backend/app";
import { followStatus, useStatus } from "../shell/status";

function Root(): ReactNode {
  return <main key={useStatus().language} />;
}

void followStatus().then(() => {
  createRoot(document.getElementById("root") as HTMLElement).render(<Root />);
  void app.ready();
});
