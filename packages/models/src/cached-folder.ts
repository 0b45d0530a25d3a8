import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, rename, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";

const DRAFT = ".draft-";
const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000;

/**
 * Makes a folder unless it exists. It is filled under another name and then renamed, so it is whole
 * or absent, whatever kills this process and however many others are making it.
 */
export async function cachedFolder(path: string, fill: (draft: string) => Promise<void>): Promise<void> {
  if (existsSync(path)) return;
  const parent = dirname(path);
  await mkdir(parent, { recursive: true });
  await removeAbandonedDrafts(parent);
  const drafts = await mkdtemp(join(parent, DRAFT));
  try {
    // One level down, since only its owner may read what mkdtemp makes.
    const draft = join(drafts, "folder");
    await mkdir(draft);
    await fill(draft);
    await rename(draft, path);
  } catch (error) {
    const madeByAnother = existsSync(path);
    if (!madeByAnother) throw error;
  } finally {
    await rm(drafts, { recursive: true, force: true });
  }
}

async function removeAbandonedDrafts(parent: string): Promise<void> {
  for (const name of await readdir(parent)) {
    if (!name.startsWith(DRAFT)) continue;
    const path = join(parent, name);
    // Its owner may have just removed it.
    const stats = await stat(path).catch(() => undefined);
    if (stats && Date.now() - stats.mtimeMs > ABANDONED_AFTER_MS) {
      await rm(path, { recursive: true, force: true });
    }
  }
}
