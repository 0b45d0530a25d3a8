import { mkdir } from "node:fs/promises";
import { join } from "node:path";

/** Vectors on disk, by a hash of their model and content. */
export interface VectorCache {
  get(keys: string[]): (Float32Array | undefined)[];
  put(vectors: Map<string, Float32Array>): void;
  close(): void;
}

/** About 1 GB of SBERT's vectors. The oldest go first. */
const MAX_VECTORS = 500_000;

export async function openVectorCache(cacheDir: string, maxVectors = MAX_VECTORS): Promise<VectorCache> {
  const { default: Database } = await import("libsql");
  await mkdir(cacheDir, { recursive: true });
  // The format's version is in the name, so that two versions of figqa can share the folder.
  const database = new Database(join(cacheDir, "vectors-v1.db"));
  database.exec(`
    pragma busy_timeout = 30000;
    pragma journal_mode = wal;
    pragma synchronous = normal;
    create table if not exists vectors (key text not null unique, vector blob not null);
  `);
  const select = database.prepare(
    "select key, vector from vectors where key in (select value from json_each(?))",
  );
  const insert = database.prepare("insert or ignore into vectors values (?, ?)");
  const trim = database.prepare("delete from vectors where rowid <= (select max(rowid) from vectors) - ?");

  const putAll = database.transaction((vectors: Map<string, Float32Array>) => {
    for (const [key, { buffer, byteOffset, byteLength }] of vectors) {
      insert.run([key, Buffer.from(buffer, byteOffset, byteLength)]);
    }
    trim.run([maxVectors]);
  });

  return {
    get(keys) {
      const rows = select.all([JSON.stringify(keys)]) as { key: string; vector: ArrayBuffer }[];
      const found = new Map(rows.map(({ key, vector }) => [key, new Float32Array(vector)]));
      return keys.map((key) => found.get(key));
    },
    put: (vectors) => putAll.immediate(vectors),
    close: () => void database.close(),
  };
}
