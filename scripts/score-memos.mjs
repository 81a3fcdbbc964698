#!/usr/bin/env node
// Scores `hdesk memo parse` on labelled cases.
//
//   node scripts/score-memos.mjs FILE [--hdesk PATH] [--misses]
//
// A line of FILE is {"text", "now", "accept"}, and may have "category", "lang" and "past". `accept` lists the right firing
// times: a date alone means any time that day, and an empty list means no reminder. Each time in `all` must be among
// the firings, and `count` is the least and the most firings of a repeat that ends.

import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { hdesk: { type: "string", default: "hdesk" }, misses: { type: "boolean" } },
});
if (positionals.length !== 1) {
  console.error("usage: score-memos.mjs FILE [--hdesk PATH] [--misses]");
  process.exit(2);
}

const parseLines = (text) =>
  text
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line));

/** On an empty data folder and a fixed zone and region, so that nobody's settings or corrections count. */
function readAll(cases) {
  const folder = mkdtempSync(join(tmpdir(), "score-memos-"));
  const run = spawnSync(options.hdesk, ["memo", "parse", "--json", "--data-dir", folder], {
    input: cases.map(({ text, now }) => JSON.stringify({ text, now })).join("\n"),
    env: { ...process.env, TZ: "Asia/Shanghai", LC_ALL: "en_US.UTF-8" },
    encoding: "utf8",
    maxBuffer: 1 << 30,
  });
  rmSync(folder, { recursive: true, force: true });
  if (run.status !== 0) {
    console.error(`${options.hdesk} failed: ${run.stderr || run.error?.message}`);
    process.exit(3);
  }
  return parseLines(run.stdout);
}

const cases = parseLines(readFileSync(positionals[0], "utf8").replace(/^\uFEFF/, ""));
const started = performance.now();
const readings = readAll(cases);
const elapsed = performance.now() - started;

const tallies = new Map();
function count(measure, isRight, miss) {
  const tally = tallies.get(measure) ?? { right: 0, all: 0 };
  tallies.set(measure, { right: tally.right + Number(isRight), all: tally.all + 1 });
  if (!isRight && miss && options.misses) console.log(`${measure}: ${miss}`);
}

cases.forEach(({ text, now, accept, all = [], count: bounds, past, category, lang }, index) => {
  const { remind_at: time, firings, unread, category: chosen } = readings[index];
  const gave =
    firings
      .slice(0, 4)
      .map((firing) => firing.slice(0, 16))
      .join(" ") || "none";
  const miss = `${JSON.stringify(text)} (at ${now}) gave ${gave} (${firings.length}), unread [${unread}], not`;
  const matches = (firing) => (label) => firing?.startsWith(label.slice(0, 16));
  if (accept.length === 0) {
    count("Silent when no time is meant", time === null, `${miss} none`);
    if (past) count("Silent on a past date", time === null);
  } else {
    const isFirstRight = accept.some(matches(time));
    count(
      lang && !category ? `Right first firing, ${lang}` : "Right first firing",
      isFirstRight,
      `${miss} ${accept.join(" or ")}`,
    );
    const hasAll = all.every((label) => firings.some((firing) => matches(firing)(label)));
    const isRight = isFirstRight && hasAll && (!bounds || (firings.length >= bounds[0] && firings.length <= bounds[1]));
    count("All firings right", isRight, isFirstRight && `${miss} ${all.join(" ")} (${bounds ?? "any"})`);
    if (!isRight) count("Misses that show unread words", unread.length > 0);
  }
  if (category) count("Category", chosen === category, `${JSON.stringify(text)} gave ${chosen}, not ${category}`);
});

for (const [measure, { right, all }] of [...tallies].sort()) {
  console.log(`${measure.padEnd(30)}${((100 * right) / all).toFixed(1).padStart(6)}%  ${right}/${all}`);
}
console.log(`${(elapsed / cases.length).toFixed(2)} ms a sentence, including start-up and output`);
