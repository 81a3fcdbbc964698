import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react(), tailwindcss()],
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
