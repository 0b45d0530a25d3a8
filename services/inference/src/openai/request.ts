import type { Message, NormalImage } from "@figqa/domain";
import type { ModelSettings } from "../settings.ts";

type ContentPart = { type: "text"; text: string } | { type: "image_url"; image_url: { url: string } };

function contentOf({ parts }: Message<NormalImage>): string | ContentPart[] {
  const content: ContentPart[] = [];
  for (const part of parts) {
    const last = content.at(-1);
    if ("image" in part) {
      const url = `data:image/png;base64,${Buffer.from(part.image.png).toString("base64")}`;
      content.push({ type: "image_url", image_url: { url } });
    } else if (last?.type === "text") {
      // Servers differ in what they put between two text parts.
      last.text += part.text;
    } else {
      content.push({ type: "text", text: part.text });
    }
  }
  const [only] = content;
  return content.length === 1 && only?.type === "text" ? only.text : content;
}

/** All of a request but its model and messages. A null in `extraBody` leaves that field out. */
export function samplingOf({ maxTokens, logprobs, extraBody }: ModelSettings): Record<string, unknown> {
  const fields = {
    temperature: 0,
    max_tokens: "max_completion_tokens" in extraBody ? null : maxTokens,
    // llama-server sends 20 alternatives for each token unless it is told otherwise.
    ...(logprobs && { logprobs, top_logprobs: 0 }),
    ...extraBody,
  };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null));
}

export function requestBody(
  model: string,
  messages: Message<NormalImage>[],
  settings: ModelSettings,
): string {
  return JSON.stringify({
    model,
    ...samplingOf(settings),
    messages: messages.map((message) => ({ role: message.role, content: contentOf(message) })),
  });
}
