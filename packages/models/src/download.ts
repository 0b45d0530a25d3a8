import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { badSetUp, FigqaError, type OnProgress } from "@figqa/domain";

/** The hub has no such file. */
export class MissingFile extends FigqaError {
  constructor(
    readonly file: string,
    message: string,
  ) {
    super("FAILED_PRECONDITION", message);
  }
}

/**
 * Saves files of a hub model in `folder`. The hub's own client is not used: it writes to the console,
 * and reports no progress.
 */
export async function download(
  { model, revision, files }: { model: string; revision: string; files: string[] },
  folder: string,
  onProgress?: OnProgress,
): Promise<void> {
  const endpoint = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
  const base = `${endpoint}/${model}/resolve/${encodeURIComponent(revision)}`;
  const task = `Downloading ${model}`;
  const ended = new AbortController();
  let done = 0;
  try {
    const replies = await Promise.all(
      files.map(async (file) => ({ file, ...(await request(base, file, ended.signal)) })),
    );
    const expected = replies.reduce((sum, { bytes }) => sum + bytes, 0);
    async function* counted(body: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
      for await (const chunk of body) {
        // A reply need not state its length, and reaching the total would say that all is done.
        onProgress?.({ task, done, total: Math.max(expected, done + chunk.length), unit: "bytes" });
        done += chunk.length;
        yield chunk;
      }
    }
    for (const { file, body, bytes } of replies) {
      const before = done;
      await mkdir(dirname(join(folder, file)), { recursive: true });
      await writeFile(join(folder, file), counted(body), { flush: true });
      if (done - before < bytes)
        throw badSetUp(`only ${done - before} of the ${bytes} bytes of ${file} arrived.`);
    }
    onProgress?.({ task, done, total: done, unit: "bytes" });
  } catch (cause) {
    if (!(cause instanceof TypeError)) throw cause;
    // This is how fetch reports a network fault, with the reason one level down.
    const reason = FigqaError.from(cause.cause ?? cause).message || cause.message;
    throw new FigqaError("FAILED_PRECONDITION", `the download from ${endpoint} failed: ${reason}`, { cause });
  } finally {
    ended.abort();
  }
}

async function request(
  base: string,
  file: string,
  signal: AbortSignal,
): Promise<{ body: AsyncIterable<Uint8Array>; bytes: number }> {
  const url = `${base}/${file}`;
  const token = process.env.HF_TOKEN;
  const { ok, status, body, headers } = await fetch(url, {
    signal,
    headers: { "accept-encoding": "identity", ...(token && { authorization: `Bearer ${token}` }) },
  });
  // The body is claimed at once: fetch empties an unclaimed one when its Response is collected.
  if (ok && body) return { body: body.values(), bytes: Number(headers.get("content-length")) };
  const advice = [401, 403, 404].includes(status)
    ? " Check the name and the revision; a private or gated model needs HF_TOKEN."
    : "";
  const message = `${url} gave HTTP ${status}.${advice}`;
  throw status === 404 ? new MissingFile(file, message) : new FigqaError("FAILED_PRECONDITION", message);
}
