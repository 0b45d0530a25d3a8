import { readFile } from "node:fs/promises";
import { FigqaError, type ImageRef, type NormalImage, refOf, sha256 } from "@figqa/domain";
import { LRUCache } from "lru-cache";
import { normalise } from "./normalise.ts";

const CACHE_BYTES = 32 * 2 ** 20;

/** Files that are normal as they are. Once one's pixels are hashed, it need not be decoded again. */
const normalFiles = new LRUCache<string, ImageRef>({ max: 100_000 });

async function normaliseOnce(fileHash: string, bytes: Uint8Array): Promise<NormalImage> {
  const known = normalFiles.get(fileHash);
  if (known) return { ...known, png: Buffer.from(bytes) };
  const image = await normalise(bytes);
  if (Buffer.compare(image.png, bytes) === 0) normalFiles.set(fileHash, refOf(image));
  return image;
}

const byFileHash = new LRUCache<string, NormalImage, Uint8Array>({
  maxSize: CACHE_BYTES,
  sizeCalculation: (image) => image.png.length,
  fetchMethod: (hash, _stale, { context }) => normaliseOnce(hash, context),
  // Being pushed out of the cache must not fail the callers that wait.
  ignoreFetchAbort: true,
});

/** Services in one process hand each other the very bytes that came from here. */
const byOwnPng = new WeakMap<Uint8Array, NormalImage>();

/** The normal form of an image file's bytes. The work is done once for the same bytes. */
export async function normaliseImage(bytes: Uint8Array): Promise<NormalImage> {
  const image = byOwnPng.get(bytes) ?? (await byFileHash.forceFetch(sha256(bytes), { context: bytes }));
  byOwnPng.set(image.png, image);
  return image;
}

export async function loadImage(path: string): Promise<NormalImage> {
  try {
    return await normaliseImage(await readFile(path));
  } catch (caught) {
    throw FigqaError.from(caught, "INVALID_ARGUMENT").about(path);
  }
}
