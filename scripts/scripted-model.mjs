/** `hdesk` on an empty data folder, with a scripted model on loopback whose window is 128,000 tokens. */
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Gives the command's JSON. `answer` gets each prompt, and the properties of the JSON asked for. */
export async function runWithModel(hdesk, words, answer, cwd) {
  const server = createServer(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(404).end();
    const { messages, response_format } = JSON.parse(Buffer.concat(await request.toArray()));
    const reply = answer(messages.at(-1).content, response_format?.json_schema?.schema.properties ?? {});
    const content = typeof reply === "string" ? reply : JSON.stringify(reply);
    response.writeHead(200, { "content-type": "application/json" });
    response.end(JSON.stringify({ choices: [{ message: { content }, finish_reason: "stop" }] }));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const folder = mkdtempSync(join(tmpdir(), "scripted-model-"));
  const env = { PATH: process.env.PATH, HDESK_DATA_DIR: folder, LLM_MODEL: "scripted" };
  env.LLM_BASE_URL = `http://127.0.0.1:${server.address().port}/v1`;
  const run = (...all) =>
    new Promise((resolve, reject) => {
      // Exit 1 is a review with an error-level finding.
      execFile(hdesk, all, { cwd, env, maxBuffer: 1 << 30 }, (error, out) =>
        error && error.code !== 1 ? reject(error) : resolve(out),
      );
    });
  try {
    await run("config", "set", "model.context_window", "128000");
    return JSON.parse(await run("--json", ...words));
  } finally {
    server.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
