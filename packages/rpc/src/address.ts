import { badInput } from "@figqa/domain";

export interface Address {
  host: string;
  port: number;
}

/** `HOST:PORT`, `[::1]:PORT`, or a port alone, which means loopback. */
export function parseAddress(text: string): Address {
  const { host, port } = /^(?:(?<host>\[[\da-f:.]+\]|[\w.-]*):)?(?<port>\d{1,5})$/i.exec(text)?.groups ?? {};
  if (port === undefined || Number(port) > 65_535) {
    throw badInput(`"${text}" is not an address. Write HOST:PORT, or a port alone for 127.0.0.1.`);
  }
  return { host: host || "127.0.0.1", port: Number(port) };
}

export function formatAddress({ host, port }: Address): string {
  return `${host}:${port}`;
}
