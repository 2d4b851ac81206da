import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

const backend = `http://127.0.0.1:${process.env.WELDWEB_PORT ?? "8000"}`;

export default defineConfig(({ command }) => ({
  base: command === "build" ? "/static/" : "/",
  plugins: [react()],
  build: {
    outDir: "../weldweb/frontend",
    emptyOutDir: true,
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 800,
  },
  // Django's CSRF check compares Origin with Host, so the proxy must leave Host alone.
  server: {
    proxy: {
      "/api": { target: backend, changeOrigin: false },
      "/static": { target: backend, changeOrigin: false },
    },
  },
  test: { include: ["src/**/*.test.ts"] },
}));
