import {
  type Client,
  type FoundExemplars,
  findExemplars,
  type RetrievalService,
  type Search,
} from "@figqa/rpc";
import DataLoader from "dataloader";

export type ExemplarFinder = (search: Search, embedder: string) => Promise<FoundExemplars>;

const BATCHING = { cache: false, maxBatchSize: 32, batchScheduleFn: setImmediate };

/** Questions that arrive together are searched together. */
export function exemplarFinder(client: Client<typeof RetrievalService>): ExemplarFinder {
  const loaders = new Map<string, DataLoader<Search, FoundExemplars>>();
  return (search, embedder) => {
    const loader =
      loaders.get(embedder) ??
      new DataLoader<Search, FoundExemplars>(
        (searches) => findExemplars(client, embedder, searches),
        BATCHING,
      );
    loaders.set(embedder, loader);
    return loader.load(search);
  };
}
