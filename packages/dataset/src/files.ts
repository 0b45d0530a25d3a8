import { randomUUID } from "node:crypto";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { badInput, FigqaError } from "@figqa/domain";

/** A UTF-8 file's text, without its byte-order mark. */
export async function readText(path: string): Promise<string> {
  const bytes = await readFile(path).catch((caught: NodeJS.ErrnoException) => {
    throw badInput(caught.code === "ENOENT" ? `${path}: no such file.` : `${path}: ${caught.message}`);
  });
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw badInput(`${path} is not UTF-8 text. Save it with the UTF-8 encoding.`);
  }
}

/** Reads a file with `parse`, whose errors become bad input that names the file. */
export async function readAs<Value>(path: string, parse: (text: string) => Value): Promise<Value> {
  const text = await readText(path);
  try {
    return parse(text);
  } catch (caught) {
    throw FigqaError.from(caught, "INVALID_ARGUMENT").about(path);
  }
}

/** A reader sees the old file or the new one, never a part. Content in pieces is never held whole. */
export async function writeWhole(path: string, content: string | Buffer | Iterable<string>): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const draft = `${path}.${randomUUID()}.draft`;
  try {
    await writeFile(draft, content, { flush: true });
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}
