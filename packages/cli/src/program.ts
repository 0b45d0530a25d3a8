import { Argument, Command, InvalidArgumentError, Option } from "commander";
import {
  commaList,
  DEFAULT_PORTS,
  days,
  positiveInteger,
  repeated,
  shardOf,
  share,
  withClientFlags,
  withDatasetFlags,
  withFreshFlag,
  withGridFlags,
  withInferenceFlag,
  withJudgingFlags,
  withLabelFlag,
  withModelFlags,
  withPolicyFlags,
  withPoolFlag,
  withStoreFlag,
} from "./flags.ts";
import { VERSION } from "./version.ts";

const METRICS = ["rouge", "bertscore"];

function metricList(text: string): string[] {
  const names = commaList(text);
  if (names.length > 0 && names.every((name) => METRICS.includes(name))) return names;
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

  const command = (
    name: string,
    description: string,
    ...groups: ((command: Command) => Command)[]
  ): Command =>
    groups.reduce((added, withGroup) => withGroup(added), program.command(name).description(description));

  command("ask", "answer one question", withClientFlags, withFreshFlag)
    .argument("<image>", "the figure")
    .argument("<question>")
    .option("--option <text>", "a choice; repeat it for A, B, ...", repeated)
    .option("--caption <text>", "the figure's caption")
    .option("--figure-type <type>", 'such as "line chart"')
    .option("--subfigures <count>", "how many sub-figures it has", positiveInteger)
    .option("--show-prompt", "print each prompt too")
    .option("--timeout <seconds>", "give up after this long", positiveInteger)
    .action(lazily(async () => (await import("./commands/ask.ts")).ask));

  command("run", "answer a data set", withDatasetFlags, withClientFlags, withFreshFlag, withLabelFlag)
    .requiredOption("--out <file.csv>", "the run file to write")
    .action(lazily(async () => (await import("./commands/run.ts")).run));

  command(
    "sweep",
    "answer a data set under many strategies; run it again to resume",
    withGridFlags,
    withDatasetFlags,
    withModelFlags,
    withFreshFlag,
    withInferenceFlag,
  )
    .option("--out <folder>", "where each strategy's run file goes")
    .option("--dry-run", "print the calls and tokens that it would take, and make none")
    .option("--shard <I/N>", "do one of N even shares, counted from 1", shardOf)
    .addOption(
      new Option("--race", "find the best strategy, dropping those that fall behind").conflicts("shard"),
    )
    .option("--per-kind", "with --race: find the best for each kind of question")
    .action(lazily(async () => (await import("./commands/sweep.ts")).sweep));

  command("score", "score a run against gold answers", withJudgingFlags)
    .argument("<run.csv>")
    .option(
      "--metrics <list>",
      "BERTScore downloads roberta-large (1.4 GB) once; rouge alone is instant",
      metricList,
      METRICS,
    )
    .option("--against <run.csv>", "test the difference from another run")
    .option("--details", "also break the score down, and show the calibration")
    .action(lazily(async () => (await import("./commands/score.ts")).score));

  command("fit", "fit a policy to recorded runs", withPoolFlag, withLabelFlag)
    .argument("<run.csv...>")
    .requiredOption("--gold <dataset>", "the data set with the answers")
    .addOption(
      new Option("--method <method>").choices(["types", "cascade", "consensus"]).makeOptionMandatory(),
    )
    .requiredOption("--out <policy>", "the file to write: YAML if it ends so, else JSON")
    .option("--first <run>", "for a cascade: the first stage (default: the one that does best)")
    .option("--max-risk <risk>", "for a cascade: certify that kept answers lose at most this ROUGE-1", share)
    .option("--no-prior", "do not try the answerability prior, though there is a pool")
    .addOption(new Option("--missing <rule>", "leave out the questions that all runs lack").choices(["skip"]))
    .action(lazily(async () => (await import("./commands/fit.ts")).fit));

  command("combine", "apply a policy to recorded runs", withLabelFlag)
    .argument("<run.csv...>")
    .requiredOption("--policy <policy>", '"paper", or a policy file')
    .requiredOption("--dataset <dataset>", "the questions that the runs answer")
    .requiredOption("--out <file.csv>", "the run file to write")
    .action(lazily(async () => (await import("./commands/combine.ts")).combine));

  command(
    "report",
    "write one page that compares runs and shows their errors",
    withJudgingFlags,
    withPoolFlag,
  )
    .argument("<run.csv...>")
    .requiredOption("--out <file.html>", "the page to write")
    .option("--images <folder>", "where the figures are (default: beside the gold)")
    .action(lazily(async () => (await import("./commands/report.ts")).report));

  command(
    "index",
    "embed the pool and a data set's questions ahead of time",
    withDatasetFlags,
    withPoolFlag,
    withPolicyFlags,
    withGridFlags,
  )
    .option(
      "--embedders <list>",
      "from sbert, clip, blip2, dino (default: those that the policy needs)",
      commaList,
    )
    .action(lazily(async () => (await import("./commands/build-index.ts")).buildIndex));

  command(
    "serve",
    "serve one service over gRPC, or all in one process",
    withPolicyFlags,
    withModelFlags,
    withInferenceFlag,
  )
    .addArgument(new Argument("[service]").choices(Object.keys(DEFAULT_PORTS)))
    .option("--embedding <address>", "the embedding service to call")
    .option("--retrieval <address>", "the retrieval service to call")
    .option("--listen <address>", "HOST:PORT, or a port on 127.0.0.1 (default: 50051 to 50054, by service)")
    .option("--metrics <address>", "where /metrics is served (default: a free port on the same host)")
    .option("--grace <seconds>", "how long calls may go on after SIGTERM", positiveInteger, 30)
    .addOption(new Option("--log-level <level>").choices(["debug", "info", "warn", "error"]).default("info"))
    .action(lazily(async () => (await import("./commands/serve.ts")).serve));

  const store = command("store", "look after the stored replies");
  withStoreFlag(store.command("stats"))
    .description("count the replies and what they cost, by model")
    .action(lazily(async () => (await import("./commands/store.ts")).stats));
  withStoreFlag(store.command("prune"))
    .description("delete the replies that meet every condition given")
    .option("--older-than <days>", "stored more than so many days ago", days)
    .option("--model <id>", "of this model, as `stats` names it")
    .addOption(new Option("--all", "all of them").conflicts(["olderThan", "model"]))
    .option("--dry-run", "only say what would go")
    .action(lazily(async () => (await import("./commands/store.ts")).prune));

  command("doctor", "say what is wrong with this set-up", withClientFlags).action(
    lazily(async () => (await import("./commands/doctor.ts")).doctor),
  );

  command("demo", "draw a few charts and answer questions about them, with the embedded model")
    .option("--out <folder>", "keep the charts, questions and configuration here")
    .action(lazily(async () => (await import("./commands/demo.ts")).demo));

  return program;
}
