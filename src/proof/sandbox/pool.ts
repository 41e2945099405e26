import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { forMutants, preferSource } from "../../languages/installed.ts";
import type { CommandResult, RunOptions } from "../../model/run.ts";
import { Interrupted } from "../../runner/interrupted.ts";
import { runCommand } from "../../runner/run.ts";
import type { Launcher } from "../confinement/confinement.ts";
import { type Checkout, isCi, type RunSettings } from "../request.ts";
import { CopySandbox } from "./copy.ts";
import { InPlaceSandbox } from "./in-place.ts";
import { type Sandbox, UNCHANGED, type Variant } from "./sandbox.ts";
import { createScratch } from "./scratch.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** In a build's command or output, a sign that it put the code somewhere outside the checkout. */
const INSTALLS = ["install", "Install"];

export interface Job
  extends Pick<
    RunOptions,
    "command" | "timeoutSeconds" | "memoryLimitMb" | "onOutput" | "watchFor"
  > {
  /** What is being checked, for the line of progress. */
  label: string;
}

export interface JobResult extends CommandResult {
  /** The build failed, and this is its result. */
  inBuild: boolean;
  sandbox: Sandbox;
}

/** A sandbox, and the version of the code that it has now. */
interface Slot {
  sandbox: Sandbox;
  key: string;
  variant: Variant;
  running: number;
  /** Settles when the variant is applied and built. */
  ready?: Promise<{ launcher: Launcher; failedBuild?: CommandResult }>;
}

/**
 * Runs commands on versions of the code, up to `jobs` at once. Commands on the same version share a
 * sandbox. In place there is one sandbox; otherwise copies are made as they are needed.
 */
export class SandboxPool {
  /** Any command may write here, even a confined one. */
  readonly sharedFolder: string;
  private readonly checkout: Checkout;
  private readonly settings: RunSettings;
  private readonly scratch: string;
  private readonly slots: Slot[] = [];
  private readonly running = new Set<Promise<unknown>>();
  private stopReason: unknown;
  private confinementFails = false;
  private needsFinalBuild = false;

  private constructor(checkout: Checkout, settings: RunSettings, scratch: string) {
    this.checkout = checkout;
    this.settings = settings;
    this.scratch = scratch;
    this.sharedFolder = join(scratch, "shared");
    mkdirSync(this.sharedFolder);
  }

  /** Calls `use` with a pool. However that ends, copies are gone and the checkout is restored. */
  static async with<Result>(
    checkout: Checkout,
    settings: RunSettings,
    use: (pool: SandboxPool) => Promise<Result>,
  ): Promise<Result> {
    const scratch = createScratch();
    const pool = new SandboxPool(checkout, settings, scratch.folder);
    // Without a listener, a signal between two commands would end the process with files swapped.
    const interrupt = (signal: NodeJS.Signals) => {
      pool.stopReason ??= new Interrupted(signal);
    };
    for (const signal of SIGNALS) process.on(signal, interrupt);
    let result: Result;
    try {
      result = await use(pool);
      await pool.buildAgain();
    } catch (error) {
      // Ctrl-C reaches git too, whose failure then comes in ahead of the signal.
      await deliverSignals();
      pool.stopReason ??= error;
      throw pool.stopReason;
    } finally {
      await Promise.allSettled(pool.running);
      try {
        for (const { sandbox } of pool.slots) sandbox.close?.(pool.stopReason !== undefined);
      } finally {
        scratch.remove();
        await deliverSignals();
        for (const signal of SIGNALS) process.off(signal, interrupt);
      }
    }
    if (pool.stopReason instanceof Interrupted) throw pool.stopReason;
    return result;
  }

  /** The sandbox in which the control runs take place. */
  get first(): Sandbox {
    return (this.slots[0] ?? this.addSlot()).sandbox;
  }

  /** How many commands may run at once. */
  get jobs(): number {
    return this.settings.jobs;
  }

  /** How a mutant would run now. With no confinement to be had, only CI runs mutants. */
  get mutantMode(): "confined" | "unconfined" | "no-confinement" | "tests-fail-confined" {
    const { unconfined, env } = this.settings;
    if (unconfined) return "unconfined";
    if (!this.confinementFails && this.first.confinement.isAvailable()) return "confined";
    if (isCi(env)) return "unconfined";
    return this.confinementFails ? "tests-fail-confined" : "no-confinement";
  }

  /** For when the tests fail in confinement even with no mutant. */
  giveUpConfinement(): void {
    this.confinementFails = true;
  }

  /** For when the tests may be failing over borrowed folders. Returns whether anything changed. */
  stopBorrowing(): boolean {
    const changed = this.slots.filter(({ sandbox }) => sandbox.stopBorrowing());
    for (const slot of changed) slot.ready = undefined;
    return changed.length > 0;
  }

  /** The same for two variants only if a command must give the same result on both. */
  keyOf({ swap, isMutant, withoutCopiesOf }: Variant): string {
    const parts = [[...swap], withoutCopiesOf, isMutant && this.mutantMode];
    return createHash("sha256").update(JSON.stringify(parts)).digest("hex");
  }

  async run(variant: Variant, job: Job): Promise<JobResult> {
    const key = this.keyOf(variant);
    let slot = this.findSlot(key);
    for (; !slot; slot = this.findSlot(key)) await Promise.race(this.running);
    if (slot.key !== key || !slot.ready) slot.ready = this.prepare(slot, variant, key);
    const result = this.runIn(slot, job);
    const ended: Promise<unknown> = result
      .catch((error) => {
        this.stopReason ??= error;
      })
      .finally(() => {
        slot.running--;
        this.running.delete(ended);
      });
    slot.running++;
    this.running.add(ended);
    await ended;
    return result;
  }

  private findSlot(key: string): Slot | undefined {
    if (this.stopReason) throw this.stopReason;
    const { jobs, inPlace, testReports = [] } = this.settings;
    if (this.running.size >= jobs) return undefined;
    // Two commands in one tree would overwrite and read each other's reports.
    const slots = this.slots.filter((one) => testReports.length === 0 || one.running === 0);
    const slot = slots.find((one) => one.key === key) ?? slots.find((one) => one.running === 0);
    return slot ?? (inPlace && this.slots.length > 0 ? undefined : this.addSlot());
  }

  private addSlot(): Slot {
    const { checkout, settings } = this;
    const scratch = join(this.scratch, String(this.slots.length));
    mkdirSync(scratch);
    const sandbox = settings.inPlace
      ? new InPlaceSandbox(checkout, settings, scratch)
      : new CopySandbox(checkout, settings.env, scratch);
    sandbox.confinement.shared.push(this.sharedFolder);
    const slot = { sandbox, key: this.keyOf(UNCHANGED), variant: UNCHANGED, running: 0 };
    this.slots.push(slot);
    return slot;
  }

  private async prepare(slot: Slot, variant: Variant, key: string): NonNullable<Slot["ready"]> {
    const { sandbox } = slot;
    const isApplied = slot.key === key;
    Object.assign(slot, { key, variant });
    if (!isApplied) sandbox.apply(variant);
    const isConfined = variant.isMutant === true && this.mutantMode !== "unconfined";
    const launcher = isConfined ? sandbox.confinement.confined() : sandbox.confinement.ordinary();
    const { build } = this.settings;
    if (build === null) return { launcher };
    const startedAt = Date.now();
    const job = { command: build, label: "Building", watchFor: INSTALLS };
    const result = await this.start(slot, launcher, job);
    sandbox.noteBuild?.(startedAt, Date.now());
    const installs = result.found.length > 0 || INSTALLS.some((word) => build.includes(word));
    const outlivesGate = this.settings.inPlace || (installs && !isConfined);
    if (outlivesGate && variant !== UNCHANGED) this.needsFinalBuild = true;
    return { launcher, failedBuild: result.exit === 0 ? undefined : result };
  }

  private async runIn(slot: Slot, job: Job): Promise<JobResult> {
    const { launcher, failedBuild } = await (slot.ready as NonNullable<Slot["ready"]>);
    const result = failedBuild ?? (await this.start(slot, launcher, job));
    slot.sandbox.noteReports?.(result.reportFiles);
    return { ...result, inBuild: failedBuild !== undefined, sandbox: slot.sandbox };
  }

  private async start({ sandbox, variant }: Slot, launcher: Launcher, job: Job) {
    const { label, onOutput, timeoutSeconds = Infinity, ...options } = job;
    await deliverSignals();
    if (this.stopReason) throw this.stopReason;
    this.settings.onProgress(`${label}: ${job.command}`);
    const { root, env } = sandbox;
    const launch = launcher(root);
    return runCommand({
      ...options,
      cwd: root,
      launcher: launch.launcher,
      overlays: launch.overlays,
      testReports: this.settings.testReports,
      env: {
        ...env,
        ...preferSource(env, root, variant.withoutCopiesOf ?? []),
        ...(variant.isMutant && forMutants(env)),
        ...launch.env,
      },
      timeoutSeconds: Math.min(timeoutSeconds, this.settings.timeoutSeconds),
      onOutput: (chunk) => {
        this.settings.onOutput?.(chunk);
        onOutput?.(chunk);
      },
    });
  }

  /** A build such as `mvn install` must not leave the old code on the user's machine. */
  private async buildAgain(): Promise<void> {
    const [slot] = this.slots;
    if (!slot || !this.needsFinalBuild || isCi(this.settings.env)) return;
    await this.prepare(slot, UNCHANGED, this.keyOf(UNCHANGED));
  }
}

/** A signal that came during synchronous work is delivered only once the event loop has polled. */
async function deliverSignals(): Promise<void> {
  for (const _ of [1, 2]) await new Promise(setImmediate);
}
