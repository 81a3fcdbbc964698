import { deferred } from "../components/deferred";

/** Only the preview and the weekly report need the Markdown parser, so the inbox opens without it. */
export const Markdown = deferred(async () => ({ default: (await import("../components/markdown/Markdown")).Markdown }));
