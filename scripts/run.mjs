/** Runs other programs for the scripts here. */
import { spawnSync } from "node:child_process";

export function fail(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}

/** Runs a program with our terminal, and stops here if it fails. */
export function run(program, args, options = {}) {
  // On Windows npm is a batch file, which only a shell starts.
  const shell = process.platform === "win32" && program === "npm";
  const { status, error } = spawnSync(program, args, { stdio: "inherit", shell, ...options });
  if (status !== 0) fail(`${[program, ...args].join(" ")} failed${error ? `: ${error.message}` : ""}`);
}

/** What a program prints, or undefined if it is missing or fails. */
export function output(program, args) {
  const { status, stdout } = spawnSync(program, args, { encoding: "utf8", maxBuffer: 1 << 26 });
  return status === 0 ? stdout.trim() : undefined;
}

/** The path of a program that cargo has built. */
export function built(profile, name) {
  const { target_directory } = JSON.parse(output("cargo", ["metadata", "--no-deps", "--format-version=1"]));
  return `${target_directory}/${profile}/${name}${process.platform === "win32" ? ".exe" : ""}`;
}
