import { badInput, FigqaError, type NormalImage, sha256 } from "@figqa/domain";
import type { Metadata } from "sharp";

/** Pillow's own limit, so that what passes here passes vLLM too. */
const MAX_PIXELS = 178_956_970;
/** Larger figures are scaled down. InternVL's 12 tiles and Pixtral's 1,024 px side hold less. */
const MAX_SIDE = 4096;

/** Such a file reads the same in every decoder, so it is sent as it is. */
function isNormal(file: Metadata): boolean {
  return (
    file.format === "png" &&
    file.space === "srgb" &&
    file.channels === 3 &&
    file.bitsPerSample === 8 &&
    !file.isPalette &&
    !file.hasProfile &&
    file.exif === undefined &&
    Math.max(file.width, file.height) <= MAX_SIDE
  );
}

/** Turns an image as its EXIF says, puts transparency on white, and makes it 8-bit RGB. */
export async function normalise(bytes: Uint8Array): Promise<NormalImage> {
  const { default: sharp } = await import("sharp");
  // No image is decoded twice, so libvips would keep them for nothing.
  sharp.cache(false);
  try {
    const input = sharp(bytes, { limitInputPixels: MAX_PIXELS, failOn: "error" });
    const file = await input.metadata();
    const { data, info } = await input
      .autoOrient()
      .flatten({ background: "#ffffff" })
      .resize(MAX_SIDE, MAX_SIDE, { fit: "inside", withoutEnlargement: true })
      .toColourspace("srgb")
      .raw({ depth: "uchar" })
      .toBuffer({ resolveWithObject: true });
    const { width, height } = info;
    const png = isNormal(file)
      ? bytes
      : await sharp(data, { raw: { width, height, channels: 3 } })
          .png()
          .toBuffer();
    return { png, hash: sha256(`${width}x${height}:`, data), width, height };
  } catch (caught) {
    throw badInput(`Cannot read the image: ${FigqaError.from(caught).message.split("\n")[0]}`);
  }
}
