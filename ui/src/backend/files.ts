/** Files as bytes, for commands that name no path. Each function gives nothing if the user cancels. */
import { chooseSavePath } from "./dialogs";
import { call, inBrowser } from "./ipc";
import type { DeskError } from "./types/DeskError";
import type { FileBytes } from "./types/FileBytes";

/** Of all the files of one command, as in the core. */
const MOST_MB = 32;

function encode(file: File): Promise<FileBytes> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, base64: String(reader.result).split(";base64,")[1] ?? "" });
    reader.onerror = () => {
      const params = { path: file.name, cause: reader.error?.message };
      reject({ kind: "input", code: "base.file_unreadable", params } satisfies DeskError);
    };
    reader.readAsDataURL(file);
  });
}

/** For files that were dropped or pasted. */
export async function readFiles(files: File[]): Promise<FileBytes[]> {
  if (files.reduce((sum, { size }) => sum + size, 0) > MOST_MB << 20) {
    throw { kind: "input", code: "upload.too_large", params: { limit_mb: MOST_MB } } satisfies DeskError;
  }
  return Promise.all(files.map(encode));
}

/** Call it straight from a click. */
export async function pickFiles({ multiple = false, accept = "" } = {}): Promise<FileBytes[]> {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple, accept, hidden: true });
  // Safari forgets an input that is not in the page.
  document.body.append(input);
  await new Promise((chosen) => {
    input.onchange = input.oncancel = chosen;
    input.click();
  });
  input.remove();
  return readFiles([...(input.files ?? [])]);
}

/** A download in a browser, and the save dialog in the app. Resolves to the file's name or path. */
export async function saveFile(file: FileBytes): Promise<string | undefined> {
  if (!inBrowser) {
    const path = await chooseSavePath(file.name);
    if (path) await call("data_save", { file: path, content: file });
    return path;
  }
  const bytes = Uint8Array.from(atob(file.base64), (byte) => byte.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return file.name;
}

export async function saveText(name: string, text: string): Promise<string | undefined> {
  return saveFile(await encode(new File([text], name)));
}
