export type Role = "system" | "user" | "assistant";

/** Neighbouring text parts read as one text. They are apart where what questions share ends. */
export type Part<Image> = { text: string } | { image: Image };

export interface Message<Image> {
  role: Role;
  parts: Part<Image>[];
}
