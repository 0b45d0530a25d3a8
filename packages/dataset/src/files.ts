import { mkdir, readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { badInput, FigqaError } from "@figqa/domain";
import writeFileAtomic from "write-file-atomic";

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

/** A reader sees the old file or the new one, never a part. */
export async function writeWhole(path: string, content: string | Buffer): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFileAtomic(path, content);
}
