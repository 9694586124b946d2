import type { ChartLocation } from '../render/components/render-chart';

/** Which release of a chart to use. */
export interface ChartPin {
  /** An exact version. A range is refused, since the output would change with the repository. */
  readonly version: string;

  /**
   * `sha256:…` of the chart's archive, or of its manifest in a registry. A chart with another digest is refused.
   * @default - whatever the repository serves under that version
   */
  readonly digest?: string;

  /**
   * Whether an OCI registry is spoken to over plain HTTP.
   * @default - only on loopback
   */
  readonly insecure?: boolean;
}

/** Where the chart of a `RenderedComponent` comes from. One that is pulled is kept in the user's cache. */
export class ChartSource {
  /** A chart's folder or archive, from the working directory. Its dependencies must be in its `charts` folder. */
  public static fromPath(path: string): ChartSource {
    return new ChartSource(path);
  }

  /**
   * A chart in a Helm repository or an OCI registry.
   * @param url `https://HOST/PATH` or `oci://HOST/PATH`, without the chart's name
   */
  public static fromRepository(url: string, name: string, pin: ChartPin): ChartSource {
    return new ChartSource({ ...pin, repository: url, name });
  }

  /** @internal */
  public readonly _location: ChartLocation;

  private constructor(location: ChartLocation) {
    this._location = location;
  }
}
