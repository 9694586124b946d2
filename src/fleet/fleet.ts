import { Chart } from 'cdk8s';
import { FleetProps, FleetSettings } from './fleet-props';
import { loadCatalog } from '../catalog/catalog-file';
import { Catalog } from '../constructs/catalog';
import { Checks } from '../constructs/checks';
import { misuse } from '../constructs/private/props';
import { StagedApp } from '../constructs/staged-app';

/** Loaded on first use: most apps have no fleet. */
function declaration(): typeof import('./declaration') {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return require('./declaration');
}

/**
 * Defines several clusters with shared settings. To use the fleet in a command, pass the program, as in
 * `cozy8s sync -f fleet.ts`.
 */
export class Fleet {
  /** @internal */
  public readonly _clusters: FleetCluster[] = [];
  /** @internal */
  public readonly _props: FleetProps;

  /** @param props the settings that every cluster shares */
  constructor(props: FleetProps = {}) {
    this._props = props;
  }

  /** The fleet's clusters, in the order in which `cozy8s sync` pushes them. */
  public get clusters(): FleetCluster[] {
    return [...this._clusters];
  }

  /** Adds a cluster to the fleet. The result is a cdk8s chart, so you can create constructs in it. */
  public addCluster(name: string, settings: FleetSettings = {}): FleetCluster {
    return new FleetCluster(this, name, settings);
  }

  /**
   * Checks every cluster and writes its stages. If `cozy8s` runs the program, this passes the fleet to the command
   * instead.
   */
  public synth(): void {
    declaration().synthFleet(this);
  }

  /**
   * Writes the fleet as a YAML fleet file in the working directory, with the objects of its constructs inline. Use this
   * from Python, because `cozy8s` runs only TypeScript and JavaScript programs.
   */
  public writeDefinition(fileName: string): void {
    declaration().writeDefinition(this, fileName);
  }
}

/**
 * One cluster of a fleet. Each cluster is a cdk8s chart in its own app, so several clusters can declare the same
 * objects.
 */
export class FleetCluster extends Chart {
  /** The cluster's name, as `--cluster` takes it. */
  public readonly name: string;
  /** The catalog of the cluster's Cozystack release. A `Platform` in the cluster uses it by default. */
  public readonly catalog: Catalog;
  /** @internal */
  public readonly _settings: FleetSettings;

  constructor(fleet: Fleet, name: string, settings: FleetSettings = {}) {
    super(new StagedApp(), name);
    if (fleet._clusters.some((other) => other.name === name)) {
      const message = `the fleet has two clusters named ${name}`;
      throw misuse(this, { code: 'invalid-name', message, next: 'Give each cluster its own name.' });
    }
    this.name = name;
    this._settings = settings;
    this.catalog = Catalog._of(loadCatalog(settings.cozystack ?? fleet._props.cozystack));
    this.catalog.useIn(this);
    for (const [code, reason] of Object.entries({ ...fleet._props.waive, ...settings.waive }))
      Checks.waive(this.node.root, code, reason);
    fleet._clusters.push(this);
  }
}
