import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

/** Every supported browser reads WOFF2, so KaTeX's fonts are not shipped twice more. */
const woff2Only = {
  name: "woff2-only",
  enforce: "pre",
  transform: (css, id) =>
    id.endsWith("katex.min.css") ? css.replace(/,url\([^)]+\.(?:woff|ttf)\) format\("\w+"\)/g, "") : null,
};

export default defineConfig({
  plugins: [react(), woff2Only, tailwindcss()],
  build: {
    target: "safari16",
    // The content security policy allows no data: URL.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    rolldownOptions: { input: ["index.html", "capture.html"] },
  },
  // The locale files are beside this folder.
  server: { fs: { allow: [".", "../locales"] } },
  test: { environment: "happy-dom" },
});
