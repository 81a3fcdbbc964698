/** The project's commands, the same on Linux, macOS and Windows. Run without arguments to list them. */
import { existsSync, rmSync, statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { bundle } from "./package.mjs";
import { ensurePrerequisites } from "./prerequisites.mjs";
import { built, fail, output, run } from "./run.mjs";

const TYPES = "ui/src/backend/types";
const GENERATED = [TYPES, "src-tauri/permissions", "src-tauri/core/public-surface.txt"];
const [name, ...rest] = process.argv.slice(2);

const cargo = (command, ...args) => run("cargo", [command, "--workspace", "--locked", ...args]);
const npm = (...args) => run("npm", args, { cwd: "ui" });
const uiTool = (path, ...args) => run(process.execPath, [`ui/node_modules/${path}`, ...args]);

/** The shell embeds the interface, so this comes before any cargo command. */
function prepare({ testing = false } = {}) {
  ensurePrerequisites({ testing });
  const installed = "ui/node_modules/.package-lock.json";
  if (!existsSync(installed) || statSync(installed).mtimeMs < statSync("ui/package-lock.json").mtimeMs) {
    npm("ci", "--no-audit", "--no-fund");
  }
  npm("run", "build", "--silent", "--", "--logLevel", "warn");
}

const COMMANDS = {
  start: {
    about: "build the app and open it; further arguments go to the app",
    run() {
      prepare();
      cargo("build");
      run(built("debug", "hermes-desk"), rest);
    },
  },
  test: {
    about: "run all tests; a further argument filters the Rust tests",
    run() {
      prepare({ testing: true });
      npm("test");
      cargo("test", "--no-fail-fast", ...rest);
    },
  },
  lint: {
    about: "run rustfmt, clippy, Prettier, ESLint and tsc",
    run() {
      prepare();
      run("cargo", ["fmt", "--all", "--check"]);
      cargo("clippy", "--all-targets", "--", "-D", "warnings");
      uiTool(
        "prettier/bin/prettier.cjs",
        "--check",
        "--config",
        "ui/.prettierrc",
        "--ignore-path",
        "ui/.prettierignore",
        "ui",
        "scripts/*.mjs",
      );
      uiTool("eslint/bin/eslint.js", "--config", "ui/eslint.config.js", "--max-warnings", "0", "ui", "scripts");
      uiTool("typescript/bin/tsc", "--strict", "--project", "ui");
    },
  },
  types: {
    about: "write the client, the windows' permissions and the public surface; --check fails on a change",
    run() {
      prepare();
      rmSync(TYPES, { recursive: true, force: true });
      cargo("test", "--quiet", "export_bindings");
      const stale = rest.includes("--check") && output("git", ["status", "--porcelain", ...GENERATED]);
      if (stale) fail(`These generated files are stale:\n${stale}`);
    },
  },
  ui: { about: "build the interface alone", run: prepare },
  package: {
    about: "build the release and bundle it: .deb, .dmg or a Windows installer",
    run() {
      prepare();
      cargo("build", "--release");
      bundle();
    },
  },
  bench: {
    about: "measure a release build beside a blank window (Linux)",
    run() {
      prepare({ testing: true });
      cargo("build", "--release");
      cargo("bench", "--bench", "speed", "--", ...rest);
    },
  },
};

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
if (Object.hasOwn(COMMANDS, name)) {
  COMMANDS[name].run();
} else {
  const lines = Object.entries(COMMANDS).map(([command, { about }]) => `  ${command.padEnd(8)} ${about}`);
  console.error(`Usage: node scripts/desk.mjs COMMAND\n\n${lines.join("\n")}`);
  process.exit(2);
}
