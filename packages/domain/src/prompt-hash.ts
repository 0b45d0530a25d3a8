import { hashOf } from "./hash.ts";
import { THUMBNAIL } from "./image.ts";
import type { Message } from "./message.ts";
import { defuse } from "./special-tokens.ts";

/** Names a prompt as a model sees it. Stored replies are found by it, so its value must not drift. */
export function promptHash(messages: Message<{ hash: string }>[]): string {
  return hashOf(
    messages.map(({ role, parts }) => [
      role,
      parts.map((part) =>
        "text" in part ? defuse(part.text) : [part.image.hash, part.thumbnail ? THUMBNAIL.width : 0],
      ),
    ]),
  );
}
