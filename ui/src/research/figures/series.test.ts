import { expect, test } from "vitest";
import { chartOf, readFigure } from "./series";

test.each([
  ["1,204.5", 1204.5],
  ["−3.5%", -3.5],
  ["-$4 million", -4e6],
  ["约 1.2 万套", 12_000],
  ["175 Wh/kg", 175],
  ["3–5 years", undefined],
  ["1,5", undefined],
  ["3.12.1", undefined],
  ["<5", undefined],
  ["2024-03-01", undefined],
  ["5 (2019)", undefined],
])("%s is worth %s", (cell, value) => expect(readFigure(cell)?.value).toBe(value));

/** Each series as its name and values. */
function chart(...lines: string[]) {
  const [header, ...rows] = lines.map((line) => line.split("|"));
  const series = chartOf(
    header,
    rows.map((cells) => ({ cells, checked: true })),
  );
  return series.map(({ name, bars }) => `${name}: ${bars.map(({ value }) => value).join()}`);
}

test("each column of one unit is a series, and years are none", () => {
  expect(chart("Pit|Opened|Depth|Size", "Elm|1998|52 m|3 MB", "Ash|2011|37 m|9 GB", "Oak|2020|n/a|1 MB")).toEqual([
    "Depth: 52,37,",
  ]);
});

test("where the rows are the measures, each row is a series", () => {
  expect(chart("|Na|Li", "Density|175 Wh/kg|205 Wh/kg", "Price|$59|$52")).toEqual(["Density: 175,205", "Price: 59,52"]);
  expect(chart("|Elm|Ash", "Depth (m)|52|37", "Load (t)|6|9")).toEqual(["Depth (m): 52,37", "Load (t): 6,9"]);
});

test("one row, or none with figures, makes no chart", () => {
  expect([chart("Pit|Depth|Trucks", "Elm|52|6"), chart("Pit|State", "Elm|open", "Ash|shut")]).toEqual([[], []]);
});
