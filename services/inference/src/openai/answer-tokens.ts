import type { Token } from "@figqa/domain";

/** One member of `logprobs.content`. */
export interface Entry {
  token: string;
  logprob?: number | null | undefined;
  bytes?: number[] | null | undefined;
}

/** vLLM's stand-in for minus infinity, and for a value that it does not have. */
const UNKNOWN_LOGPROB = -9999;
/** Above this it is no rounding error: the server is sending logits. */
const MAX_LOGPROB = 1e-3;
const SPECIAL = /^\s*(?:<[^\s]+>|\[\/?[A-Z_]+\])\s*$/;

function tokenOf({ token, logprob }: Entry): Token {
  const known = typeof logprob === "number" && logprob > UNKNOWN_LOGPROB && logprob <= MAX_LOGPROB;
  return { text: token.toWellFormed(), logprob: known ? Math.min(0, logprob) : undefined };
}

/**
 * Text as bytes, since a token may hold part of a character, and without spaces, which
 * SentencePiece tokens lose or write as U+2581.
 */
function spelling(bytes: Buffer): string {
  return bytes.toString("latin1").replace(/[\t\n\r ]|\xe2\x96\x81/g, "");
}

function spellingOf({ token, bytes }: Entry): string {
  return spelling(bytes?.length ? Buffer.from(bytes) : Buffer.from(token));
}

/**
 * vLLM lists the end token under its special text, llama-server as "", and OpenAI not at all.
 * An empty entry before the last is the start of a split character.
 */
function endsWithEndToken(entries: Entry[], answer: string): boolean {
  const last = entries.at(-1);
  if (last === undefined) return false;
  if (last.token === "") return !last.bytes?.length;
  const rest = entries.slice(0, -1).map(spellingOf).join("");
  if (SPECIAL.test(last.token)) return !answer.endsWith(spellingOf(last)) || rest.endsWith(answer);
  return spellingOf(last) !== "" && rest === answer;
}

/** The last entries that spell the answer, or none if they spell something else. */
function tailSpelling(entries: Entry[], answer: string): Entry[] {
  let start = entries.length;
  let spelt = "";
  for (const entry of entries.toReversed()) {
    const startsSplitCharacter = entry.token === "" && spellingOf(entry) === "";
    if (spelt.length >= answer.length && !startsSplitCharacter) break;
    spelt = spellingOf(entry) + spelt;
    start -= 1;
  }
  return spelt.endsWith(answer) ? entries.slice(start) : [];
}

/** Picks the answer's tokens, and the end token, from all that a server lists. */
export function answerTokens(
  entries: Entry[],
  reply: { text: string; thought: boolean; truncated: boolean },
): { tokens: Token[]; endToken: Token | undefined } {
  const answer = spelling(Buffer.from(reply.text));
  const end = !reply.truncated && endsWithEndToken(entries, answer) ? entries.at(-1) : undefined;
  const written = end ? entries.slice(0, -1) : entries;
  return {
    tokens: (reply.thought ? tailSpelling(written, answer) : written).map(tokenOf),
    endToken: end && tokenOf(end),
  };
}
