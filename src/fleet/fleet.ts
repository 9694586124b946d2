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

/** Several clusters from one definition. Every fleet command of `cozy8s` takes the program with `-f`. */
export class Fleet {
  /** @internal */
  public readonly _clusters: FleetCluster[] = [];
  /** @internal */
  public readonly _props: FleetProps;

  /** @param props what holds for every cluster */
  constructor(props: FleetProps = {}) {
    this._props = props;
  }

  /** The clusters, in the order in which they are synced. */
  public get clusters(): FleetCluster[] {
    return [...this._clusters];
  }

  /** Adds a cluster, in which constructs can be declared. */
  public addCluster(name: string, settings: FleetSettings = {}): FleetCluster {
    return new FleetCluster(this, name, settings);
  }

  /** Checks every cluster and writes its stages. Run by `cozy8s`, it hands the fleet to the command instead. */
  public synth(): void {
    declaration().synthFleet(this);
  }

  /**
   * Writes the fleet as a fleet file in the working directory, with the objects of its constructs inline.
   * That is how `cozy8s` takes a fleet from a language other than TypeScript and JavaScript.
   */
  public writeDefinition(fileName: string): void {
    declaration().writeDefinition(this, fileName);
  }
}

/** One cluster of a fleet. It is the chart of an app of its own, so the same constructs can go in every cluster. */
export class FleetCluster extends Chart {
  /** The cluster's name, as `--cluster` takes it. */
  public readonly name: string;
  /** The cluster's Cozystack release. A `Platform` in it has this catalog. */
  public readonly catalog: Catalog;
  /** @internal */
  public readonly _settings: FleetSettings;

  constructor(fleet: Fleet, name: string, settings: FleetSettings = {}) {
    super(new StagedApp(), name);
    if (fleet._clusters.some((other) => other.name === name)) {
      const message = `the fleet has two clusters named ${name}`;
      throw misuse(this, { code: 'invalid-name', message, next: 'Rename one.' });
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
