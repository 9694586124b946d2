import { Construct, IConstruct } from 'constructs';
import { AppState } from './private/app-state';
import { misuse } from './private/props';
import { BUILT_IN_VERSIONS, builtInCatalog } from '../catalog/built-in';
import { parseCatalog, readCatalogFile } from '../catalog/catalog-file';
import { CatalogData } from '../catalog/types';
import { own } from '../core/json';
import { didYouMean } from '../core/suggest';

/** Describes one Cozystack release: its packages, bundles, application schemas and pinned images. */
export class Catalog {
  /** The Cozystack releases whose catalogs ship with this library, such as `v1.6.2`. */
  public static versions(): string[] {
    return [...BUILT_IN_VERSIONS];
  }

  /**
   * Returns the catalog of a Cozystack release that ships with this library.
   * @param version a Cozystack release, by default `v1.6.2`
   */
  public static builtIn(version?: string): Catalog {
    return new Catalog(builtInCatalog(version));
  }

  /** Reads a catalog from a `catalog.json` that `cozy8s import` wrote. */
  public static fromFile(path: string): Catalog {
    return new Catalog(readCatalogFile(path));
  }

  /** Reads a catalog from the text of a `catalog.json` that `cozy8s import` wrote. */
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

  /** The Cozystack release that this catalog describes, such as `v1.6.2`. */
  public get version(): string {
    return this._data.version;
  }

  /** The names of the catalog's packages, such as `cozystack.metallb`. */
  public get packages(): string[] {
    return Object.keys(this._data.sources);
  }

  /** The catalog's application kinds, such as `Postgres`. */
  public get kinds(): string[] {
    return Object.keys(this._data.kinds);
  }

  /** Checks an app that has no `Platform` against this catalog. With a `Platform`, set its `catalog` prop instead. */
  public useIn(app: IConstruct): void {
    AppState.of(app).catalog = this._data;
  }

  /**
   * Makes one of this catalog's application kinds available in the app that contains `scope`, whichever catalog the app
   * uses. The classes that `cozy8s import` writes call this for you.
   *
   * If the app declares an `ApplicationDefinition` for the kind, that definition wins.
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
