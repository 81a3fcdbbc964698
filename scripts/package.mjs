/** Bundles the release build for this platform. The .deb also carries hdesk, its shell completions and its systemd unit. */
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { built, output, run } from "./run.mjs";

const BUNDLES = { linux: "deb", darwin: "dmg", win32: "nsis" };
const COMPLETIONS = {
  bash: "/usr/share/bash-completion/completions/hdesk",
  zsh: "/usr/share/zsh/vendor-completions/_hdesk",
  fish: "/usr/share/fish/vendor_completions.d/hdesk.fish",
};

export function bundle() {
  const hdesk = built("release", "hdesk");
  const folder = join(dirname(hdesk), "completions");
  mkdirSync(folder, { recursive: true });
  const files = {
    "/usr/bin/hdesk": hdesk,
    "/usr/lib/systemd/user/hdesk.service": "packaging/hdesk.service",
    "/usr/share/doc/hermes-desk/copyright": "LICENSE",
  };
  for (const [shell, installed] of Object.entries(COMPLETIONS)) {
    files[installed] = join(folder, shell);
    writeFileSync(files[installed], `${output(hdesk, ["completions", shell])}\n`);
  }
  const deb = {
    files,
    desktopTemplate: "packaging/hermes-desk.desktop",
    recommends: ["fonts-noto-cjk", "git"],
    section: "utils",
  };
  // On Linux the product name also names the package and its files, where a space is a nuisance.
  const name = process.platform === "linux" ? { productName: "hermes-desk" } : {};
  const resources = {
    "ui/node_modules/@fontsource-variable/inter/LICENSE": "Inter-LICENSE.txt",
    "src-tauri/core/src/review/rules/gitleaks/LICENSE": "Gitleaks-LICENSE.txt",
    "ui/node_modules/katex/LICENSE": "KaTeX-LICENSE.txt",
    "ui/node_modules/mermaid/LICENSE": "Mermaid-LICENSE.txt",
  };
  const config = { ...name, bundle: { resources, linux: { deb } } };
  const tauri = "ui/node_modules/@tauri-apps/cli/tauri.js";
  run(process.execPath, [tauri, "bundle", "--bundles", BUNDLES[process.platform], "--config", JSON.stringify(config)]);
}
