/** An upright, opaque, 8-bit RGB image. */
export interface NormalImage {
  png: Uint8Array;
  /** SHA-256 of the size and the pixels, so the file format does not change it. */
  hash: string;
  width: number;
  height: number;
}
