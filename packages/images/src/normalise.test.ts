import sharp from "sharp";
import { expect, it } from "vitest";
import { normaliseImage } from "./index.ts";

const raw = (values, width, height, channels) =>
  sharp(Buffer.from(values), { raw: { width, height, channels } });
const BLACK = [0, 0, 0];
const WHITE = [255, 255, 255];

async function pixels(file) {
  const { png, width, height } = await normaliseImage(await file);
  expect(await sharp(png).metadata()).toMatchObject({ format: "png", channels: 3, width, height });
  return [...(await sharp(png).raw().toBuffer())];
}

const inkOnNothing = () => raw([0, 0, 0, 255, 0, 0, 0, 0], 2, 1, 4);

it.each([
  ["RGBA", inkOnNothing().png()],
  ["a palette with transparency", inkOnNothing().png({ palette: true })],
  ["grey with alpha", inkOnNothing().toColourspace("b-w").png()],
  ["16-bit RGBA", inkOnNothing().toColourspace("rgb16").png()],
  ["16-bit grey with alpha", inkOnNothing().toColourspace("grey16").png()],
  ["16-bit grey", raw([0, 255], 2, 1, 1).toColourspace("grey16").png()],
  ["WebP", inkOnNothing().webp({ lossless: true })],
  ["GIF", inkOnNothing().gif()],
  ["TIFF", inkOnNothing().tiff({ compression: "lzw" })],
])("shows black on white for %s", async (_name, image) => {
  expect(await pixels(image.toBuffer())).toEqual([...BLACK, ...WHITE]);
});

it("keeps the mid tones of 16-bit files", async () => {
  const file = raw([128, 64, 32], 1, 1, 3).toColourspace("rgb16").png().toBuffer();
  expect(await pixels(file)).toEqual([128, 64, 32]);
});

it.each(["png", "jpeg"])("turns a %s as its EXIF says", async (format) => {
  const file = raw([...BLACK, ...WHITE], 2, 1, 3)
    .withMetadata({ orientation: 6 })
    [format]({ quality: 100, palette: false });
  expect(await normaliseImage(await file.toBuffer())).toMatchObject({ width: 1, height: 2 });
  expect((await pixels(file.toBuffer())).map((value) => value > 127)).toEqual([
    false,
    false,
    false,
    true,
    true,
    true,
  ]);
});

it("turns CMYK into RGB", async () => {
  const [red, green, blue] = await pixels(
    raw([230, 30, 30], 1, 1, 3).toColourspace("cmyk").jpeg().toBuffer(),
  );
  expect([red > 200, green < 70, blue < 70]).toEqual([true, true, true]);
});

it("hashes pixels, not files, and leaves a normal image as it is", async () => {
  const image = () => raw([1, 2, 3, 4, 5, 6], 2, 1, 3);
  const png = await image().png().toBuffer();
  const [a, b, turned] = await Promise.all(
    [
      png,
      await image().webp({ lossless: true }).toBuffer(),
      await raw([1, 2, 3, 4, 5, 6], 1, 2, 3).png().toBuffer(),
    ].map((file) => normaliseImage(file)),
  );
  expect(b.hash).toBe(a.hash);
  expect(turned.hash).not.toBe(a.hash);
  expect(a.png).toEqual(png);
  expect(await normaliseImage(Buffer.from(b.png))).toEqual(b);
});

it("scales a poster down", async () => {
  const poster = sharp({ create: { width: 8192, height: 100, channels: 3, background: "red" } });
  expect(await normaliseImage(await poster.png().toBuffer())).toMatchObject({ width: 4096, height: 50 });
});

it.each(["png", "jpeg"])("refuses a %s that is cut short, and what is no image", async (format) => {
  const noise = { type: "gaussian", mean: 128, sigma: 30 };
  const whole = await sharp({ create: { width: 64, height: 64, channels: 3, noise } })
    [format]()
    .toBuffer();
  for (const file of [whole.subarray(0, whole.length / 2), Buffer.from("%PDF-1.5"), Buffer.alloc(0)]) {
    await expect(normaliseImage(file)).rejects.toMatchObject({ code: "INVALID_ARGUMENT" });
  }
});
