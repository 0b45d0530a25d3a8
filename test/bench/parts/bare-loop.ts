// The least that any client does: it puts each body together, posts it, and parses the reply.
// Usage: tsx bare-loop.ts URL RECORDING
import { readFileSync } from "node:fs";
import { request } from "undici";

const [url, recording] = process.argv.slice(2);
const { bodies, images } = JSON.parse(readFileSync(recording, "utf8"));
const withImage = (part) =>
  part.image_url ? { ...part, image_url: { url: images[part.image_url.url] } } : part;
const queue = bodies.values();

async function work() {
  for (const { messages, ...rest } of queue) {
    const whole = messages.map(({ role, content }) => ({
      role,
      content: Array.isArray(content) ? content.map(withImage) : content,
    }));
    const body = JSON.stringify({ ...rest, messages: whole });
    const reply = await request(`${url}/chat/completions`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body,
    });
    await reply.body.json();
  }
}
await Promise.all(Array.from({ length: 64 }, work));
