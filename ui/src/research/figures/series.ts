/** Reads the figures out of a table, for a chart. Only figures of one unit share a scale. */

export interface TableRow {
  cells: string[];
  /** Code has found its figures in the source that it cites, and nothing speaks against it. */
  checked: boolean;
}

export interface Bar {
  label: string;
  /** The cell as it is written. */
  text: string;
  /** Absent where the cell holds no single figure. */
  value?: number;
}

export interface Series {
  name: string;
  bars: Bar[];
}

const FIGURE =
  /^(?:约|≈|~|about )? ?([-−+]?)((?:[A-Z]{0,3}\p{Sc}|[A-Z]{3} )?) ?([-−+]?)(\d{1,3}(?:,\d{3})+|\d+)(\.\d+)? ?(万亿|千万|百万|万|亿|(?:thousand|million|billion|trillion)\b)? ?([^\d.,–—~-][^\d]{0,14}|)$/u;
const SCALES: Record<string, number> = {
  thousand: 1e3,
  万: 1e4,
  million: 1e6,
  百万: 1e6,
  千万: 1e7,
  亿: 1e8,
  billion: 1e9,
  trillion: 1e12,
  万亿: 1e12,
};
const YEAR = /^(?:19|20)\d\d ?年?$/;

export function readFigure(cell: string): { value: number; unit: string } | undefined {
  const [found, before, currency, after, whole = "", fraction = "", scale = "", unit] = FIGURE.exec(cell) ?? [];
  if (found === undefined) return undefined;
  const sign = /[-−]/.test(`${before}${after}`) ? -1 : 1;
  return {
    value: sign * Number(whole.replaceAll(",", "") + fraction) * (SCALES[scale] ?? 1),
    unit: `${currency} ${unit}`,
  };
}

/** A line of cells is a series if most are figures, all of one unit, and not a list of years. */
function seriesOf(name: string, labels: string[], cells: string[]): Series[] {
  const figures = cells.map(readFigure);
  const units = figures.flatMap((figure) => figure?.unit ?? []);
  const isSeries = units.length >= Math.max(2, cells.length / 2) && new Set(units).size === 1;
  if (!isSeries || cells.every((cell) => YEAR.test(cell))) return [];
  return [{ name, bars: cells.map((text, at) => ({ label: labels[at] ?? "", text, value: figures[at]?.value })) }];
}

/** One series for each column of figures or, where the rows are the measures, for each row. */
export function chartOf(header: string[], rows: TableRow[]): Series[] {
  const checked = rows.filter((row) => row.checked).map((row) => row.cells);
  const column = (at: number): string[] => checked.map((cells) => cells[at] ?? "");
  const byColumn = header.flatMap((name, at) => (at === 0 ? [] : seriesOf(name, column(0), column(at))));
  // With the unit in its label, as in "Depth (m)", each row is a measure of its own.
  const rowsAreMeasures = new Set(column(0).flatMap((label) => /[(（](.+)[)）]$/.exec(label)?.[1] ?? [])).size > 1;
  const isBare = byColumn.every(
    ({ name, bars }) => !/[(（]/.test(name) && bars.every(({ text }) => /^[-−\d.,]*$/.test(text)),
  );
  if (byColumn.length > 0 && !(rowsAreMeasures && isBare)) return byColumn;
  // Bare numbers under headers that name their own measures are not comparable across a row.
  if (checked.length < 2) return [];
  const filled = header.map((_, at) => at).filter((at) => at > 0 && column(at).some(Boolean));
  const pick = (cells: string[]): string[] => filled.map((at) => cells[at] ?? "");
  const byRow = checked.flatMap((cells) => seriesOf(cells[0] ?? "", pick(header), pick(cells)));
  return byRow.length > 0 ? byRow : byColumn;
}
