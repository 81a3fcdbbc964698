import { copyText } from "../../backend/clipboard";
import { saveFile } from "../../backend/files";
import { call } from "../../backend/ipc";
import type { DrawnDiagram } from "../../backend/types/research/DrawnDiagram";
import type { ExportFormat } from "../../backend/types/research/ExportFormat";
import type { Marks } from "../../backend/types/research/Marks";
import type { Report } from "../../backend/types/research/Report";
import { errorText, t } from "../../locales";
import { toast } from "../../state/toast";
import { diagramsOf } from "../figures/syntax";

async function drawnDiagrams(markdown: string): Promise<DrawnDiagram[]> {
  const sources = [...new Set(diagramsOf(markdown))];
  if (sources.length === 0) return [];
  const { pictureOf } = await import("../figures/picture");
  // The core names each diagram that it gets no picture of.
  const results = await Promise.allSettled(sources.map(pictureOf));
  return results.flatMap((result) => (result.status === "fulfilled" ? result.value : []));
}

export async function saveReport({ id, version, body }: Report, format: ExportFormat, marks: Marks): Promise<void> {
  const diagrams = format === "markdown" ? [] : await drawnDiagrams(body ?? "");
  const { file, warnings } = await call("research_file", { id, version, format, marks, diagrams });
  const path = await saveFile(file);
  const more = warnings.length > 1 ? [t("share.more_warnings", { count: warnings.length - 1 })] : [];
  if (path) toast([t("data.exported", { path }), ...warnings.slice(0, 1).map(errorText), ...more].join(" "));
}

export async function copyReport({ id, version }: Report, marks: Marks): Promise<void> {
  await copyText(call("research_markdown", { id, version, marks }));
  toast(t("common.copied"));
}
