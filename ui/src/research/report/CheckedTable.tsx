import type { Element, ElementContent } from "hast";
import { ChartBar, Table2 } from "lucide-react";
import { type ReactNode, useContext, useMemo, useState } from "react";
import type { ExtraProps } from "react-markdown";
import { Button } from "../../components/Button";
import { Table } from "../../components/markdown/Markdown";
import { t } from "../../locales";
import { Chart } from "../figures/Chart";
import { chartOf } from "../figures/series";
import { isDoubted } from "../words";
import { CitationContext } from "./citations";

function all(node: ElementContent, ...tags: string[]): Element[] {
  if (node.type !== "element") return [];
  return tags.includes(node.tagName) ? [node] : node.children.flatMap((child) => all(child, ...tags));
}

function textOf(node: ElementContent): string {
  if (node.type !== "element") return node.value;
  return node.tagName === "var" ? String(node.properties.tex) : node.children.map(textOf).join("");
}

const cellsOf = (row: Element): string[] => all(row, "th", "td").map((cell) => textOf(cell).trim());

/** A table, which can be shown as a chart if its checked rows hold figures. */
export function CheckedTable({ node, children }: ExtraProps & { children?: ReactNode }): ReactNode {
  const claims = useContext(CitationContext)?.claims;
  const [charted, setCharted] = useState(false);
  const { series, leftOut } = useMemo(() => {
    const [header, ...body] = node && claims ? all(node, "tr") : [];
    const rows = body.map((row) => {
      const claim = claims?.[Number(all(row, "ins")[0]?.properties.claim)];
      const checked = claim?.verdict === "supported" || (claim?.check === "matched" && !isDoubted(claim));
      return { cells: cellsOf(row), checked };
    });
    const leftOut = rows.filter(({ checked }) => !checked).map(({ cells }) => cells[0] ?? "");
    return { series: header ? chartOf(cellsOf(header), rows) : [], leftOut };
  }, [node, claims]);
  if (series.length === 0) return <Table>{children}</Table>;
  return (
    <div className="mb-1">
      {charted ? <Chart series={series} leftOut={leftOut} /> : <Table>{children}</Table>}
      <div data-controls className="-mt-2.5 flex justify-end text-xs select-none">
        <Button variant="quiet" icon={charted ? Table2 : ChartBar} onClick={() => setCharted(!charted)}>
          {t(charted ? "figure.table" : "figure.chart")}
        </Button>
      </div>
    </div>
  );
}
