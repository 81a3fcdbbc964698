import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import typescript from "typescript-eslint";

/** The folders of src/, from the bottom up. Each imports only from itself and from the layers below it. */
const LAYERS = [
  ["backend"],
  ["locales"],
  ["state"],
  ["components"],
  ["capture", "settings"],
  ["memos", "research", "review"],
  ["today"],
  ["shell"],
];
const TRANSPORT = { group: ["@tauri-apps/*"], message: "Only backend/ knows the transport." };

function imports(patterns) {
  const lazy = {
    name: "react",
    importNames: ["lazy"],
    message: "Use deferred, which shows the component 300 ms sooner.",
  };
  return { "no-restricted-imports": ["error", { paths: [lazy], patterns }] };
}

function arrowsOf(folder, level) {
  const barred = LAYERS.slice(level)
    .flat()
    .filter((other) => other !== folder);
  const path = `^(\\.\\./)+(${[...barred, "main"].join("|")})(/|$)`;
  const message = `${folder}/ imports only from the layers below it; see LAYERS in eslint.config.js.`;
  return {
    files: [`**/src/${folder}/**/*.{ts,tsx}`],
    rules: imports([{ regex: path, message }, ...(folder === "backend" ? [] : [TRANSPORT])]),
  };
}

export default typescript.config(
  { ignores: ["**/dist", "**/target", "**/backend/types"] },
  js.configs.recommended,
  typescript.configs.strict,
  {
    files: ["**/*.{js,mjs}"],
    languageOptions: {
      globals: Object.fromEntries(
        ["process", "console", "URL", "fetch", "performance", "setTimeout", "clearTimeout", "Buffer"].map((name) => [
          name,
          "readonly",
        ]),
      ),
    },
  },
  {
    files: ["**/*.{ts,tsx}"],
    plugins: { "react-hooks": reactHooks },
    rules: { "react-hooks/rules-of-hooks": "error", "react-hooks/exhaustive-deps": "error" },
  },
  {
    files: ["**/*.{ts,tsx}"],
    ignores: ["**/*.test.*"],
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/no-invalid-void-type": "off",
      "no-restricted-syntax": [
        "error",
        { selector: "JSXText[value=/[A-Za-z\\u4e00-\\u9fff]{2}/]", message: "User text belongs in the locale files." },
        { selector: "JSXAttribute[name.name='dangerouslySetInnerHTML']", message: "Outside text never becomes HTML." },
      ],
    },
  },
  { files: ["**/*.{ts,tsx}"], rules: imports([TRANSPORT]) },
  ...LAYERS.flatMap((layer, level) => layer.map((folder) => arrowsOf(folder, level))),
);
