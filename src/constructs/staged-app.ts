import { App, IResolver } from 'cdk8s';
import { AppState } from './private/app-state';
import { printWarningsAndReturnErrors } from './private/inspection';
import { writeProgramOutput } from './private/cdk8s-cli';
import { ISource } from './sources';
import { synthesize } from './private/synthesis';
import { DiagnosticError } from '../core/diagnostic';
import { deliveryFaults } from '../model/rules/delivery';
import { stageStream } from '../model/stage-files';
import { Stage } from '../model/stages';

/** Where Flux finds the output folder. */
export interface OutputRepository {
  /** The Flux source that holds the output. The Kustomizations are written for its namespace. */
  readonly source: ISource;

  /** The output folder's path inside that source. */
  readonly path: string;

  /**
   * What the Kustomizations' names begin with. Apps that deliver to one cluster need different ones.
   * @default 'cozystack-'
   */
  readonly namePrefix?: string;

  /**
   * How often Flux applies a stage again, as a duration.
   * @default '10m'
   */
  readonly interval?: string;

  /**
   * How soon Flux tries a failed stage again, as a duration.
   * @default '30s'
   */
  readonly retryInterval?: string;

  /**
   * The Secret, in the source's namespace, with the key for stages that hold objects which SOPS encrypted.
   * @default 'sops-age'
   */
  readonly decryptionSecret?: string;
}

/** Properties of a `StagedApp`. */
export interface StagedAppProps {
  /**
   * The folder to write.
   * @default - `CDK8S_OUTDIR`, or else `dist`
   */
  readonly outdir?: string;

  /**
   * Where Flux finds that folder. With it, a Flux Kustomization is written for each stage.
   * @default - the stages alone are written
   */
  readonly repository?: OutputRepository;

  /**
   * Resolvers that run before cdk8s's own.
   * @default - none
   */
  readonly resolvers?: IResolver[];
}

/**
 * A cdk8s app for one cluster that writes a folder for each stage, with a file for each object.
 *
 * Flux applies nothing of a stage in which one object fails, so no object shares a stage with what makes it possible.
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

  /** Says where Flux finds the output folder, for a source that is declared in this app. */
  public deliverFrom(repository: OutputRepository): void {
    this.repository = repository;
  }

  /** Checks the app and writes the stages. It replaces only files that it wrote, and writes nothing on an error. */
  public override synth(): void {
    writeProgramOutput(this.outdir, [{ stages: this.checkedStages(), delivery: this.repository }], [this]);
  }

  /** Checks the app and returns the objects of every stage, in order, as one YAML stream. */
  public override synthYaml(): string {
    return stageStream(this.checkedStages());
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
