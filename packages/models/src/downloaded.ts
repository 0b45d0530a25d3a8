import { isAtHand } from "./hub.ts";
import { SBERT } from "./sbert.ts";

/** Whether loading needs no network. `model` is "sbert", a hub id or a local folder. */
export async function isDownloaded(cacheDir: string, model: string, revision?: string): Promise<boolean> {
  return isAtHand({ model: model === "sbert" ? SBERT : model, revision }, cacheDir);
}
