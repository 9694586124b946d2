import { App, IResolver } from 'cdk8s';
import { AppState } from './private/app-state';
import { printWarningsAndReturnErrors } from './private/inspection';
import { writeProgramOutput } from './private/cdk8s-cli';
import { ISource } from './sources';
import { synthesize } from './private/synthesis';
import { DiagnosticError } from '../core/diagnostic';
import { startLockKeeperEarly } from '../core/lock-keeper';
import { deliveryFaults } from '../model/rules/delivery';
import { stageStream } from '../model/stage-files';
import { Stage } from '../model/stages';
import { guestsLeftOut } from '../model/guest-stages';

/** Where Flux finds the output folder. */
export interface OutputRepository {
  /** The Flux source that holds the output folder. The stages' Kustomizations go in this source's namespace. */
  readonly source: ISource;

  /** The path of the output folder inside the source, such as `clusters/prod`. */
  readonly path: string;

  /**
   * The prefix of the Kustomizations' names. Two apps that deliver to the same cluster need different prefixes.
   * @default 'cozystack-'
   */
  readonly namePrefix?: string;

  /**
   * How often Flux reconciles each stage, such as `5m`.
   * @default '10m'
   */
  readonly interval?: string;

  /**
   * How soon Flux retries a failed stage, such as `1m`.
   * @default '30s'
   */
  readonly retryInterval?: string;

  /**
   * The name of the Secret with the key that Flux uses to decrypt SOPS-encrypted objects. The Secret must be in the
   * source's namespace.
   * @default 'sops-age'
   */
  readonly decryptionSecret?: string;
}

/** Properties of a `StagedApp`. */
export interface StagedAppProps {
  /**
   * The output folder.
   * @default - `CDK8S_OUTDIR`, or else `dist`
   */
  readonly outdir?: string;

  /**
   * Where Flux finds the output folder. If this is set, the app also writes a Flux Kustomization for each stage.
   * @default - the stages are written without Flux Kustomizations
   */
  readonly repository?: OutputRepository;

  /**
   * cdk8s resolvers of your own. They run before cdk8s's built-in resolvers.
   * @default - none
   */
  readonly resolvers?: IResolver[];
}

/**
 * A cdk8s app for one cluster that writes its objects in stages: a folder for each stage, with a file for each object.
 *
 * If one object of a Kustomization fails, Flux applies none of them. So an object goes in a later stage than the CRD,
 * namespace or operator that it needs.
 */
export class StagedApp extends App {
  private repository?: OutputRepository;

  constructor(props: StagedAppProps = {}) {
    super({ outdir: props.outdir, resolvers: props.resolvers });
    this.repository = props.repository;
    AppState.of(this).isStaged = true;
  }

  /** @internal */
  public get _hasRepository(): boolean {
    return this.repository !== undefined;
  }

  /**
   * Sets where Flux finds the output folder. Use this instead of the `repository` prop if this app declares the source.
   */
  public deliverFrom(repository: OutputRepository): void {
    this.repository = repository;
  }

  /**
   * Checks the app and writes the stages. Replaces only generated files, and writes nothing if the checks find an
   * error.
   */
  public override synth(): void {
    startLockKeeperEarly();
    writeProgramOutput(this.outdir, [{ stages: this.checkedStages(), delivery: this.repository }], [this]);
  }

  /** Checks the app and returns the objects of every stage of the host, in order, as one YAML stream. */
  public override synthYaml(): string {
    const stages = this.checkedStages();
    printWarningsAndReturnErrors(this, guestsLeftOut(stages));
    return stageStream(stages);
  }

  private checkedStages(): readonly Stage[] {
    const { stages, diagnostics } = synthesize(this);
    const errors = printWarningsAndReturnErrors(this, [
      ...diagnostics,
      ...(this.repository ? deliveryFaults(this.repository) : []),
    ]);
    if (errors.length > 0) throw new DiagnosticError(errors);
    return stages;
  }
}
