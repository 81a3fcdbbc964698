#!/usr/bin/env node
// Scores `hdesk review` on real packages, in each of which one edit breaks a contract with a distant place.
//
//   node scripts/score-review.mjs CASES --crate FOLDER --npm FOLDER --python FOLDER [--hdesk PATH]
//
// Each FOLDER holds the packages of its kind. The scripted model reports a bug only if its first prompt shows the
// distant line in its own file, and upholds it only if the second does.

import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { runWithModel } from "./scripted-model.mjs";

const folder = { type: "string" };
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { crate: folder, npm: folder, python: folder, hdesk: { type: "string", default: "hdesk" } },
});
if (positionals.length !== 1 || !options.crate || !options.npm || !options.python) {
  console.error("usage: score-review.mjs CASES --crate FOLDER --npm FOLDER --python FOLDER [--hdesk PATH]");
  process.exit(2);
}

/** The package is committed, and the edit is not. */
function checkOut(root, { source, path, old, new: replacement }) {
  const [kind, name] = source.split(":");
  const from = join(options[kind], name);
  const filter = (file) => file === from || !["node_modules", "__pycache__"].includes(basename(file));
  cpSync(from, root, { recursive: true, filter });
  const git = (...words) =>
    execFileSync("git", ["-C", root, "-c", "user.name=Test", "-c", "user.email=test@example.com", ...words], {
      stdio: "pipe",
    });
  git("init", "-b", "main");
  git("add", "--all", "--force");
  git("commit", "-m", "Begin");
  const parts = readFileSync(join(root, path), "utf8").split(old);
  if (parts.length !== 2) throw new Error(`${source} is of another version: ${path} does not fit`);
  writeFileSync(join(root, path), parts.join(replacement));
}

async function reachesUser(bug) {
  const { other, evidence, problem } = bug;
  const shows = (prompt) =>
    prompt
      .split(/^(?=From \S+:$|File: )/m)
      .some((part) => part.split("\n", 1)[0].includes(other) && part.includes(evidence));
  const answer = (prompt, wanted) => {
    if (!wanted.findings) return { reason: "", verdict: shows(prompt) ? "stands" : "refuted" };
    return { findings: shows(prompt) ? [{ path: other, quote: evidence, problem, level: "error" }] : [] };
  };
  const root = mkdtempSync(join(tmpdir(), "score-review-"));
  try {
    checkOut(root, bug);
    const review = await runWithModel(options.hdesk, ["review", "local"], answer, root);
    return review.findings.some((finding) => finding.path === other && finding.message === problem);
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

const bugs = JSON.parse(readFileSync(positionals[0], "utf8"));
let found = 0;
for (const bug of bugs) {
  if (await reachesUser(bug)) found += 1;
  else console.log(`missed: ${bug.source} ${bug.path} → ${bug.other} (${bug.kind})`);
}
console.log(`${found} of ${bugs.length}`);
