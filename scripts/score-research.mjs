#!/usr/bin/env node
// Scores `hdesk research` on real manuals, with a scripted model on loopback.
//
//   node scripts/score-research.mjs facts|sentences SHARE [--set NAME] [--hdesk PATH] [--misses]
//
// SHARE is `usr/share` of the unpacked Debian packages that docs/research.md names. `facts` counts the listed facts
// that reach the model's prompts. `sentences` has the model cite true and false sentences, and counts what code says.

import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { runWithModel } from "./scripted-model.mjs";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    set: { type: "string" },
    hdesk: { type: "string", default: "hdesk" },
    misses: { type: "boolean" },
  },
});
const [measure, share] = positionals;
if (!["facts", "sentences"].includes(measure) || !share) {
  console.error("usage: score-research.mjs facts|sentences SHARE [--set NAME] [--hdesk PATH] [--misses]");
  process.exit(2);
}

/** Only letters and digits, so that a fact is found whatever its marks and spacing. */
const bare = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
const evidenceIn = (prompt) =>
  [...prompt.matchAll(/^\[(\d+)\] (.*)$/gm)].map(([, number, text]) => ({ number, text: bare(text) }));

/** The files under SHARE that a path with `*` or `[a-z]` in its last part names. */
function matching(pattern) {
  const folder = join(share, dirname(pattern));
  const name = new RegExp(`^${basename(pattern).replaceAll("*", ".*")}$`);
  const names = readdirSync(folder).filter((it) => name.test(it));
  return names.sort().map((it) => join(folder, it));
}

function research(goal, docs, depth, answer) {
  const named = docs.flatMap(matching).flatMap((file) => ["--docs", file]);
  return runWithModel(options.hdesk, ["research", "run", goal, "--depth", depth, "--docs-only", ...named], answer);
}

/** The model plans as the fixture says, quotes nothing, and calls nothing unknown, so code alone finds the facts. */
async function scoreFacts(goals) {
  for (const depth of ["quick", "standard"]) {
    let found = 0;
    for (const { goal, docs, plan, facts } of goals) {
      const shown = [];
      await research(goal, docs, depth, (prompt, wanted) => {
        if (wanted.sections) return { sections: ["One", "Two", "Three"], questions: plan };
        if (wanted.verdicts) return { verdicts: [{ statement: 1, verdict: "supported" }] };
        shown.push(...evidenceIn(prompt).map((piece) => piece.text));
        return wanted.findings ? { findings: [] } : "It is so [1].";
      });
      const missed = facts.filter((fact) => !shown.join("").includes(bare(fact)));
      found += facts.length - missed.length;
      if (options.misses) for (const fact of missed) console.log(`  ${depth} lacks: ${fact}`);
    }
    console.log(`  ${depth}: ${found} of ${goals.flatMap((goal) => goal.facts).length}`);
  }
}

async function scoreSentences(cases) {
  const counts = { true: {}, false: {} };
  for (const doc of new Set(cases.map((it) => it.doc))) {
    const quotes = cases.filter((it) => it.doc === doc);
    const sentences = quotes.flatMap((it) =>
      ["true", "false"].flatMap((truth) => it[truth].map((text) => ({ truth, text, quote: it.quote }))),
    );
    const goal = quotes.map((it) => it.quote.replace(/[\d,.]+/g, " ")).join("; ") + "; summary";
    const report = await research(goal, [doc], "quick", (prompt) => {
      const cite = (quote) => evidenceIn(prompt).find((piece) => piece.text.includes(bare(quote)))?.number;
      return sentences.map(({ text, quote }) => `- ${text} [${cite(quote) ?? 99999}].`).join("\n");
    });
    if (report.claims.length !== sentences.length) throw new Error(`${doc}: the sentences were split`);
    sentences.forEach(({ truth, text, quote }, index) => {
      const { check } = report.claims[index];
      if (check === "unknown_source") console.log(`  ${doc}: no evidence holds “${quote}”`);
      counts[truth][check] = (counts[truth][check] ?? 0) + 1;
      const isRight = check === (truth === "true" ? "matched" : "mismatch");
      if (!isRight && options.misses) console.log(`  ${truth}, ${check}: ${text}`);
    });
  }
  for (const truth of ["true", "false"]) console.log(`  ${truth}:`, counts[truth]);
}

const sets = JSON.parse(readFileSync(new URL(`../tests/fixtures/research-${measure}.json`, import.meta.url)));
for (const name of options.set ? [options.set] : Object.keys(sets)) {
  console.log(name);
  await (measure === "facts" ? scoreFacts : scoreSentences)(sets[name]);
}
