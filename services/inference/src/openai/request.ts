import { at, imagesOf, type Message, type NormalImage, type Part } from "@figqa/domain";
import type { ModelSettings } from "../settings.ts";

/** All of a request but its model and messages. A null in `extraBody` leaves that field out. */
export function samplingOf({ maxTokens, logprobs, extraBody }: ModelSettings): ModelSettings["extraBody"] {
  const fields = {
    temperature: 0,
    max_tokens: "max_completion_tokens" in extraBody ? null : maxTokens,
    // llama-server sends 20 alternatives for each token unless it is told otherwise.
    ...(logprobs && { logprobs, top_logprobs: 0 }),
    ...extraBody,
  };
  const given = Object.entries(fields).filter(([, value]) => value !== null);
  return Object.fromEntries(given.sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Servers differ in what they put between two text parts. */
function joined(parts: Part<NormalImage>[]): Part<NormalImage>[] {
  return parts.reduce<Part<NormalImage>[]>((done, part) => {
    const last = done.at(-1);
    return last && "text" in last && "text" in part
      ? done.with(-1, { text: last.text + part.text })
      : done.concat(part);
  }, []);
}

function contentOf({ parts }: Message<NormalImage>): string | object[] {
  const [first, ...rest] = joined(parts);
  if (first && "text" in first && rest.length === 0) return first.text;
  return joined(parts).map((part) =>
    "text" in part
      ? { type: "text", text: part.text }
      : { type: "image_url", image_url: { url: IMAGE_START } },
  );
}

const IMAGE_START = "data:image/png;base64,";
// Inside a JSON string a quote has a backslash before it, so no text can look like this.
const IMAGE_SLOT = `{"url":"${IMAGE_START}`;

/** The images are nearly all of a body, so they are written straight into it, past JSON.stringify. */
export function requestBody(model: string, messages: Message<NormalImage>[], sampling: object): Buffer {
  const chat = JSON.stringify(
    messages.map((message) => ({ role: message.role, content: contentOf(message) })),
  );
  const [start = "", ...afterImages] = chat.split(IMAGE_SLOT);
  const images = imagesOf(messages).map(({ png }) =>
    Buffer.from(png.buffer, png.byteOffset, png.length).toString("base64"),
  );
  const head = `${JSON.stringify({ model, ...sampling }).slice(0, -1)},"messages":${start}`;

  const textBytes = Buffer.byteLength(head) + Buffer.byteLength(chat) - Buffer.byteLength(start) + 1;
  const body = Buffer.allocUnsafe(images.reduce((sum, { length }) => sum + length, textBytes));
  let end = body.write(head);
  for (const [index, after] of afterImages.entries()) {
    end += body.write(IMAGE_SLOT, end);
    end += body.write(at(images, index), end, "latin1");
    end += body.write(after, end);
  }
  body.write("}", end);
  return body;
}
