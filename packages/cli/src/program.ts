import { Argument, Command, InvalidArgumentError, Option } from "commander";
import {
  DEFAULT_PORTS,
  positiveInteger,
  repeated,
  withClientFlags,
  withModelFlags,
  withPolicyFlags,
} from "./flags.ts";
import { VERSION } from "./version.ts";

const METRICS = ["rouge"];

function metricList(text: string): string[] {
  const names = text.split(",").map((name) => name.trim());
  if (names.every((name) => METRICS.includes(name))) return names;
  throw new InvalidArgumentError(`Choose from ${METRICS.join(", ")}.`);
}

/** A command's code is loaded when it runs, so that `score` does not wait for gRPC. */
function lazily(load: () => Promise<(...given: never[]) => Promise<void>>): (this: Command) => Promise<void> {
  return async function () {
    const command = await load();
    await command(...([...this.processedArgs, this.optsWithGlobals()] as never[]));
  };
}

export function createProgram(): Command {
  const program = new Command("figqa")
    .description("Answers questions about scientific figures.")
    .version(VERSION)
    .option("--config <file>", "the configuration (default: figqa.yaml, else the embedded model)")
    .option("--json", "print the result as JSON")
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();

  withClientFlags(
    program
      .command("ask")
      .description("answer one question")
      .argument("<image>", "the figure")
      .argument("<question>")
      .option("--option <text>", "a choice; repeat it for A, B, ...", repeated)
      .option("--caption <text>", "the figure's caption")
      .option("--figure-type <type>", 'such as "line chart"')
      .option("--subfigures <count>", "how many sub-figures it has", positiveInteger)
      .option("--show-prompt", "print each prompt too")
      .option("--timeout <seconds>", "give up after this long", positiveInteger),
  ).action(lazily(async () => (await import("./commands/ask.ts")).ask));

  withClientFlags(
    program
      .command("run")
      .description("answer a data set")
      .argument("<dataset>")
      .requiredOption("--out <file.csv>", "the run file to write")
      .option(
        "--limit <count>",
        "at most so many questions: a seeded sample of whole figures",
        positiveInteger,
      )
      .option("--images <folder>", "where the figures are (default: beside the data set)"),
  ).action(lazily(async () => (await import("./commands/run.ts")).run));

  program
    .command("score")
    .description("score a run against gold answers")
    .argument("<run.csv>")
    .requiredOption("--gold <dataset>", "the data set with the answers")
    .option("--metrics <list>", `from ${METRICS.join(", ")}`, metricList, METRICS)
    .option("--canonical", "put the answers in canonical form first")
    .addOption(new Option("--missing <rule>", "how unanswered questions count").choices(["zero", "skip"]))
    .action(lazily(async () => (await import("./commands/score.ts")).score));

  withModelFlags(
    withPolicyFlags(
      program
        .command("serve")
        .description("serve one service over gRPC, or all in one process")
        .addArgument(new Argument("[service]").choices(Object.keys(DEFAULT_PORTS)))
        .option(
          "--listen <address>",
          "HOST:PORT, or a port on 127.0.0.1 (default: 50051 to 50054, by service)",
        )
        .option("--metrics <address>", "where /metrics is served (default: a free port on the same host)")
        .option("--embedding <address>", "the embedding service to call")
        .option("--retrieval <address>", "the retrieval service to call")
        .option(
          "--inference <[model=]address>",
          "the inference service to call; repeat it by model",
          repeated,
        )
        .option("--grace <seconds>", "how long calls may go on after SIGTERM", positiveInteger, 30)
        .addOption(
          new Option("--log-level <level>").choices(["debug", "info", "warn", "error"]).default("info"),
        ),
    ),
  ).action(lazily(async () => (await import("./commands/serve.ts")).serve));

  withClientFlags(program.command("doctor").description("say what is wrong with this set-up")).action(
    lazily(async () => (await import("./commands/doctor.ts")).doctor),
  );

  program
    .command("demo")
    .description("draw a few charts and answer questions about them, with the embedded model")
    .option("--out <folder>", "keep the charts, questions and configuration here")
    .action(lazily(async () => (await import("./commands/demo.ts")).demo));

  return program;
}
