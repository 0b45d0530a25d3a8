import { createHash } from "node:crypto";

const BLOCK_TOKENS = 16;

const numbers = new Map();
function numberOf(key) {
  if (!numbers.has(key)) numbers.set(key, numbers.size);
  return numbers.get(key);
}

/** A 53-bit hash of a prefix, from that of the prefix before it. */
function chain(before, value) {
  const mix = (x) => Math.imul(x ^ (x >>> 15), 0x85ebca6b) ^ (Math.imul(x, 0xc2b2ae35) >>> 13);
  const low = mix(mix(before >>> 0) + value);
  const high = mix(Math.floor(before / 2 ** 32) + mix(low + value));
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

/** A request as runs of tokens: a word's piece is one token, and an image as many as the model makes of it. */
export function tokenRuns({ messages }, imageTokens) {
  const pieces = messages.flatMap(({ role, content }) => [
    ...["<start>", role, "\n"].map((key) => ({ key, count: 1 })),
    ...(Array.isArray(content) ? content : [{ text: content }]).flatMap(({ text, image_url }) => {
      if (!image_url) return text.match(/ ?[a-z]{1,7}|[^a-z]/gi).map((key) => ({ key, count: 1 }));
      const header = Buffer.from(image_url.url.slice(22, 22 + 32), "base64");
      const size = { width: header.readUInt32BE(16), height: header.readUInt32BE(20) };
      return [{ key: createHash("sha1").update(image_url.url).digest("hex"), count: imageTokens(size) }];
    }),
    ...["<end>", "\n"].map((key) => ({ key, count: 1 })),
  ]);
  let hash = 0;
  return pieces.map(({ key, count }) => {
    hash = chain(hash, numberOf(key));
    return { hash, count };
  });
}

/** Counts each distinct prefix once, to the token. */
export function createFloor() {
  const seen = new Set();
  return (runs) =>
    runs.reduce((sum, { hash, count }) => (seen.has(hash) || !seen.add(hash) ? sum : sum + count), 0);
}

function blocksOf(runs) {
  const blocks = [];
  let position = 0;
  for (const { hash, count } of runs) {
    position += count;
    while ((blocks.length + 1) * BLOCK_TOKENS <= position) blocks.push(chain(hash, blocks.length));
  }
  return blocks;
}

/**
 * vLLM's prefix cache: whole blocks, held while a request uses them, then evicted least recently
 * used first, and a request's last block before its first.
 */
export function createPrefixCache(capacityTokens) {
  const capacity = Math.floor(capacityTokens / BLOCK_TOKENS);
  const users = new Map();
  const idle = new Set();
  // One iterator for all evictions: a new one would walk over the deleted entries each time.
  const oldest = idle.values();

  /** Undefined while the requests that are running leave no room. */
  return function admit(runs) {
    const blocks = blocksOf(runs);
    if (users.size + blocks.filter((block) => !users.has(block)).length > capacity) return undefined;
    const miss = blocks.findIndex((block) => !users.has(block) && !idle.has(block));
    for (const block of blocks) {
      idle.delete(block);
      users.set(block, (users.get(block) ?? 0) + 1);
    }
    while (users.size + idle.size > capacity) idle.delete(oldest.next().value);

    function release() {
      for (const block of blocks.toReversed()) {
        users.set(block, users.get(block) - 1);
        if (users.get(block) === 0 && users.delete(block)) idle.add(block);
      }
    }
    return { cachedTokens: (miss < 0 ? blocks.length : miss) * BLOCK_TOKENS, release };
  };
}
