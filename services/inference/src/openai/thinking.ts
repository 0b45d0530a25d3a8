const OPENING = /^\s*(?:<think>|<thinking>|\[THINK\])/;
const CLOSING = /<\/think>|<\/thinking>|\[\/THINK\]/g;

/** Parts a reply's thinking from its answer. The opening tag may be in the chat template, and so absent. */
export function splitThinking(content: string): { thinking: string; text: string } {
  const closing = [...content.matchAll(CLOSING)].at(-1);
  if (closing === undefined && !OPENING.test(content)) return { thinking: "", text: content };
  const end = closing?.index ?? content.length;
  return {
    thinking: content.slice(0, end).replace(OPENING, "").trim(),
    text: content.slice(end + (closing?.[0].length ?? 0)).trimStart(),
  };
}

export function closesThinking(token: string): boolean {
  return token.search(CLOSING) >= 0;
}
