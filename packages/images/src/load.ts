import { readFile } from "node:fs/promises";
import { FigqaError, type ImageRef, type NormalImage, refOf, sha256 } from "@figqa/domain";
import { LRUCache } from "lru-cache";
import { normalise } from "./normalise.ts";

const CACHE_BYTES = 32 * 2 ** 20;

/** Files that are normal as they are. Once one's pixels are hashed, it need not be decoded again. */
const normalFiles = new LRUCache<string, ImageRef>({ max: 100_000 });

async function normaliseAndNote(fileHash: string, bytes: Uint8Array): Promise<NormalImage> {
  const image = await normalise(bytes);
  if (image.png === bytes) normalFiles.set(fileHash, refOf(image));
  return image;
}

const byFileHash = new LRUCache<string, NormalImage, Uint8Array>({
  maxSize: CACHE_BYTES,
  sizeCalculation: (image) => image.png.length,
  fetchMethod: (hash, _stale, { context }) => normaliseAndNote(hash, context),
  // Being pushed out of the cache must not fail the callers that wait.
  ignoreFetchAbort: true,
});

/** Services in one process hand each other the very bytes that came from here. */
const byOwnPng = new WeakMap<Uint8Array, NormalImage>();

/** The normal form of an image file's bytes. The work is done once for the same bytes. */
export async function normaliseImage(bytes: Uint8Array): Promise<NormalImage> {
  const own = byOwnPng.get(bytes);
  if (own) return own;
  const fileHash = sha256(bytes);
  const known = normalFiles.get(fileHash);
  const image = known ? { ...known, png: bytes } : await byFileHash.forceFetch(fileHash, { context: bytes });
  // Only files that had to be converted are worth the room.
  if (normalFiles.has(fileHash)) byFileHash.delete(fileHash);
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
