/** Finds what this computer lacks for building or testing, installs what apt can, and names the rest. */
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { fail, output, run } from "./run.mjs";

const NODE = [20, 19];
const GUIDE = "https://v2.tauri.app/start/prerequisites/";
const DEBIAN = {
  build: [
    "build-essential",
    "pkg-config",
    "libwebkit2gtk-4.1-dev",
    "libayatana-appindicator3-dev",
    "git",
    "fonts-noto-cjk",
  ],
  test: [
    "webkit2gtk-driver",
    "xvfb",
    "dbus",
    "openbox",
    "xdotool",
    "wmctrl",
    "dunst",
    "trayer",
    "mutter",
    "python3-gi",
    "gir1.2-gtk-3.0",
    "libglib2.0-bin",
    "procps",
    "tzdata",
    "time",
  ],
};
const TEST_PROGRAMS = [
  "WebKitWebDriver",
  "chromedriver",
  "Xvfb",
  "dbus-daemon",
  "openbox",
  "xdotool",
  "wmctrl",
  "dunst",
  "trayer",
  "gdbus",
  "dbus-monitor",
  "mutter",
  "python3",
];

function atLeast(version, [major, minor]) {
  const [hasMajor, hasMinor] = version.match(/\d+/g).map(Number);
  return hasMajor > major || (hasMajor === major && hasMinor >= minor);
}

function checkToolchains() {
  if (!atLeast(process.version, NODE)) fail(`Node ${NODE.join(".")} or later is needed; this is ${process.version}.`);
  const wanted = readFileSync("Cargo.toml", "utf8").match(/rust-version = "(.+)"/)[1];
  const rust = output("rustc", ["--version"]);
  if (!rust) fail("Rust is missing. Install it from https://rustup.rs.");
  if (!atLeast(rust, wanted.split(".").map(Number)))
    fail(`Rust ${wanted} or later is needed; this is ${rust}. Run: rustup update`);
}

function installWithApt(packages) {
  const installed = (name) =>
    output("dpkg-query", ["-W", "-f=${db:Status-Status} ", name])?.split(" ").includes("installed");
  const missing = packages.filter((name) => !installed(name));
  if (missing.length === 0) return;
  const asRoot = process.getuid() === 0 ? [] : ["sudo"];
  if (asRoot.length > 0 && !onPath("sudo")) fail(`As root, run: apt-get install ${missing.join(" ")}`);
  console.log(`Installing ${missing.join(", ")}`);
  const [program, ...apt] = [...asRoot, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-q"];
  // One unreachable source fails the update, though the packages may come from another.
  spawnSync(program, [...apt, "update"], { stdio: "inherit" });
  run(program, [...apt, "install", "-y", "--no-install-recommends", ...missing]);
}

function onPath(program) {
  return output("sh", ["-c", `command -v ${program}`]) !== undefined;
}

function checkLinux(testing) {
  // The driver brings Chromium with it. Hosted CI machines have Chrome and its driver already, and not from apt.
  const browser = onPath("chromedriver") ? [] : ["chromium-driver"];
  if (onPath("apt-get")) return installWithApt([...DEBIAN.build, ...(testing ? [...DEBIAN.test, ...browser] : [])]);
  const libraries = ["webkit2gtk-4.1", "gtk+-3.0"].filter(
    (name) => output("pkg-config", ["--exists", name]) === undefined,
  );
  const programs = ["cc", "pkg-config", "git", ...(testing ? TEST_PROGRAMS : [])].filter((name) => !onPath(name));
  if (libraries.length + programs.length > 0)
    fail(`Install these with your package manager: ${[...libraries, ...programs].join(", ")}. See ${GUIDE}`);
}

function checkMac() {
  if (!output("xcode-select", ["-p"])) fail("Xcode's command line tools are missing. Run: xcode-select --install");
}

function checkWindows() {
  const programFiles = process.env["ProgramFiles(x86)"] ?? "C:\\Program Files (x86)";
  const vswhere = `${programFiles}\\Microsoft Visual Studio\\Installer\\vswhere.exe`;
  const compiler = [
    "-products",
    "*",
    "-requires",
    "Microsoft.VisualStudio.Component.VC.Tools.*",
    "-property",
    "installationPath",
  ];
  if (!output(vswhere, compiler))
    fail(`Microsoft's C++ Build Tools ("Desktop development with C++") are missing. See ${GUIDE}`);
  const roots = [programFiles, process.env.LOCALAPPDATA];
  if (!roots.some((root) => existsSync(`${root}\\Microsoft\\EdgeWebView\\Application`)))
    fail(`The WebView2 runtime is missing. See ${GUIDE}`);
}

export function ensurePrerequisites({ testing }) {
  checkToolchains();
  ({ darwin: checkMac, win32: checkWindows })[process.platform]?.();
  if (process.platform === "linux") checkLinux(testing);
}
