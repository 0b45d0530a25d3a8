import sharp from "sharp";

const WIDTH = 160;
const HEIGHT = 120;

/** Black bars on transparent black: a decoder that drops the alpha channel sees no chart at all. */
function bars(heights) {
  const pixels = Buffer.alloc(WIDTH * HEIGHT * 4);
  const slot = WIDTH / heights.length;
  for (let y = 0; y < HEIGHT; y += 1) {
    for (let x = 0; x < WIDTH; x += 1) {
      const inBar = x % slot > slot / 3 && HEIGHT - y <= heights[Math.floor(x / slot)];
      pixels[4 * (y * WIDTH + x) + 3] = inBar ? 255 : 0;
    }
  }
  return sharp(pixels, { raw: { width: WIDTH, height: HEIGHT, channels: 4 } });
}

/** A bar chart as an RGB PNG. */
export const plain = (heights) => bars(heights).flatten({ background: "white" }).png().toBuffer();

/** The same chart, pixel for pixel, in forms that llama-server misreads or refuses. */
export const FORMS = {
  "a transparent PNG": (heights) => bars(heights).png().toBuffer(),
  "an EXIF-turned PNG": async (heights) =>
    sharp(await plain(heights))
      .rotate(270)
      .withMetadata({ orientation: 6 })
      .png()
      .toBuffer(),
  "a WebP": async (heights) =>
    sharp(await plain(heights))
      .webp({ lossless: true })
      .toBuffer(),
  "a TIFF": async (heights) =>
    sharp(await plain(heights))
      .tiff({ compression: "lzw" })
      .toBuffer(),
};
