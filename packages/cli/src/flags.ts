import { type Command, InvalidArgumentError, Option } from "commander";

/** Every command takes these. */
export interface GlobalFlags {
  config?: string;
  json?: boolean;
}

/** These say who answers, and how. */
export interface SetupFlags extends GlobalFlags {
  strategy?: string;
  policy?: string;
  exemplars?: string;
  url?: string;
  model?: string;
  apiKeyEnv?: string;
  logprobs?: boolean;
}

export interface ClientFlags extends SetupFlags {
  server?: string;
}

export function withPolicyFlags(command: Command): Command {
  return command
    .addOption(
      new Option("--strategy <strategy>", "one strategy, such as smolvlm:1s_q_f").conflicts("policy"),
    )
    .option("--policy <policy>", '"paper", or a policy file');
}

export function withModelFlags(command: Command): Command {
  return command
    .option("--exemplars <file>", "the pool of solved examples")
    .option("--url <url>", "an OpenAI-compatible server to ask, in place of the configured models")
    .option("--model <name>", "the model to ask at --url, if it has several")
    .option("--api-key-env <variable>", "the environment variable that holds the key for --url")
    .option("--no-logprobs", "for a model at --url that gives no log-probabilities");
}

export function withClientFlags(command: Command): Command {
  return withModelFlags(withPolicyFlags(command)).addOption(
    new Option("--server <address>", "a running figqa to ask, which has its own pool and models").conflicts([
      "exemplars",
      "url",
      "model",
      "apiKeyEnv",
      "logprobs",
    ]),
  );
}

export function positiveInteger(text: string): number {
  if (!/^[1-9]\d{0,5}$/.test(text))
    throw new InvalidArgumentError("It must be a whole number from 1 to 999999.");
  return Number(text);
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export const DEFAULT_PORTS = { coordinator: 50051, embedding: 50052, retrieval: 50053, inference: 50054 };
export type ServiceName = keyof typeof DEFAULT_PORTS;
