import type { Completion, Message, NormalImage } from "@figqa/domain";

export interface Call {
  messages: Message<NormalImage>[];
  affinityKey: string;
  signal: AbortSignal;
}

/** A way to run one model. */
export interface Backend {
  /** The most calls that it should be given at once. */
  concurrency: number;
  /** The model's name on the hub or the server. */
  id(): Promise<string>;
  complete(call: Call): Promise<Completion>;
  /** Says how it stands, or fails with what is wrong. Makes no model call. */
  check(): Promise<string>;
  close(): Promise<void>;
}
