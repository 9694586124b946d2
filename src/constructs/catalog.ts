import { Construct, IConstruct } from 'constructs';
import { AppState } from './private/app-state';
import { misuse } from './private/props';
import { BUILT_IN_VERSIONS, builtInCatalog } from '../catalog/built-in';
import { parseCatalog, readCatalogFile } from '../catalog/catalog-file';
import { CatalogData } from '../catalog/types';
import { own } from '../core/json';
import { didYouMean } from '../core/suggest';

/** The facts of one Cozystack release: its packages, bundles, application schemas and pinned images. */
export class Catalog {
  /** The releases whose catalogs ship with the library. */
  public static versions(): string[] {
    return [...BUILT_IN_VERSIONS];
  }

  /**
   * A catalog that ships with the library.
   * @param version a release such as `v1.6.2`, which is the default
   */
  public static builtIn(version?: string): Catalog {
    return new Catalog(builtInCatalog(version));
  }

  /** The catalog in a file that `cozy8s import` wrote. */
  public static fromFile(path: string): Catalog {
    return new Catalog(readCatalogFile(path));
  }

  /** The catalog in the text of such a file. */
  public static fromJson(text: string): Catalog {
    return new Catalog(parseCatalog(text));
  }

  /** @internal */
  public static _of(data: CatalogData): Catalog {
    return new Catalog(data);
  }

  /** @internal */
  public readonly _data: CatalogData;

  private constructor(data: CatalogData) {
    this._data = data;
  }

  /** The release. */
  public get version(): string {
    return this._data.version;
  }

  /** The names of its packages. */
  public get packages(): string[] {
    return Object.keys(this._data.sources);
  }

  /** Its application kinds. */
  public get kinds(): string[] {
    return Object.keys(this._data.kinds);
  }

  /** Makes this the catalog of an app that declares no platform. A platform has a prop for it. */
  public useIn(app: IConstruct): void {
    AppState.of(app).catalog = this._data;
  }

  /**
   * Makes one of its kinds known in the app around a construct, whatever catalog that app has. An imported class does
   * this by itself. An `ApplicationDefinition` that the app declares for the kind wins.
   */
  public useKindIn(scope: Construct, kind: string): void {
    const facts = own(this._data.kinds, kind);
    if (!facts) {
      const next = didYouMean(kind, this.kinds, 'Import the catalog again.');
      throw misuse(scope, { code: 'unknown-kind', message: `the catalog has no application kind ${kind}`, next });
    }
    const { kinds } = AppState.of(scope);
    if (!kinds.has(kind)) kinds.set(kind, facts);
  }
}
