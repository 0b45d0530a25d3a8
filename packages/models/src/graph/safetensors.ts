import { type FileHandle, open } from "node:fs/promises";
import { FigqaError } from "@figqa/domain";
import { z } from "zod";

const Entry = z.object({
  dtype: z.string(),
  shape: z.array(z.number()),
  data_offsets: z.tuple([z.number(), z.number()]),
});

/** The format's own limit. Text in place of weights, such as a Git LFS pointer, reads as far more. */
const MAX_HEADER_BYTES = 100_000_000;
const CHUNK_BYTES = 2 ** 22;

/** Each takes little-endian values, and gives them as float32. */
const WIDENERS: Record<string, (chunk: ArrayBuffer) => ArrayBuffer> = {
  F32: (chunk) => chunk,
  F16: (chunk) => widen(chunk, halfToFloatBits),
  BF16: (chunk) => widen(chunk, (bits) => bits << 16),
};

/** A safetensors file, of which only the header is held. */
export class Safetensors {
  private constructor(
    private readonly path: string,
    private readonly header: Record<string, unknown>,
    private readonly dataStart: number,
  ) {}

  static async open(path: string): Promise<Safetensors> {
    const file = await open(path);
    try {
      const length = Number(new DataView(await read(file, 0, 8)).getBigUint64(0, true));
      if (length > MAX_HEADER_BYTES) throw new Error("it does not start with a header.");
      const header = JSON.parse(new TextDecoder().decode(await read(file, 8, length)));
      return new Safetensors(path, header, 8 + length);
    } catch (cause) {
      throw FigqaError.from(cause, "FAILED_PRECONDITION").about(`"${path}" is not a safetensors file`);
    } finally {
      await file.close();
    }
  }

  shape(name: string): number[] {
    return this.entry(name).shape;
  }

  /** A tensor's values as float32, a few megabytes at a time. */
  async *float32Chunks(name: string): AsyncIterable<Uint8Array> {
    const { dtype, data_offsets } = this.entry(name);
    const [start, end] = data_offsets;
    const toFloat32 = WIDENERS[dtype];
    if (!toFloat32) throw this.fault(`holds "${name}" as ${dtype}, not as F32, F16 or BF16.`);
    const file = await open(this.path);
    try {
      for (let at = start; at < end; at += CHUNK_BYTES) {
        const length = Math.min(CHUNK_BYTES, end - at);
        const chunk = await read(file, this.dataStart + at, length);
        if (chunk.byteLength < length) throw this.fault(`ends in the middle of "${name}".`);
        yield new Uint8Array(toFloat32(chunk));
      }
    } finally {
      await file.close();
    }
  }

  private entry(name: string): z.infer<typeof Entry> {
    const { data } = Entry.safeParse(this.header[name]);
    if (!data) throw this.fault(`has no tensor "${name}".`);
    return data;
  }

  private fault(what: string): FigqaError {
    return new FigqaError("FAILED_PRECONDITION", `"${this.path}" ${what}`);
  }
}

async function read(file: FileHandle, position: number, length: number): Promise<ArrayBuffer> {
  const { buffer, bytesRead } = await file.read(new Uint8Array(length), 0, length, position);
  return bytesRead === length ? buffer.buffer : buffer.buffer.slice(0, bytesRead);
}

function widen(chunk: ArrayBuffer, toFloatBits: (bits: number) => number): ArrayBuffer {
  const values = new Uint32Array(new Uint16Array(chunk));
  for (let i = 0; i < values.length; i++) values[i] = toFloatBits(values[i] ?? 0);
  return values.buffer;
}

function halfToFloatBits(bits: number): number {
  const sign = (bits & 0x8000) << 16;
  const exponent = (bits >> 10) & 0x1f;
  const fraction = bits & 0x3ff;
  if (exponent === 0x1f) return sign | (0xff << 23) | (fraction << 13);
  if (exponent > 0) return sign | ((exponent + 112) << 23) | (fraction << 13);
  if (fraction === 0) return sign;
  // A subnormal half is a normal float: its first set bit becomes the implied one.
  const shift = Math.clz32(fraction) - 21;
  return sign | ((113 - shift) << 23) | (((fraction << shift) & 0x3ff) << 13);
}
