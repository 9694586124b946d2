import type { ChartLocation } from '../render/components/render-chart';

/** Which version of a Helm chart to pull, and how. */
export interface ChartPin {
  /**
   * The chart's exact version, such as `1.4.2`. A range is refused, because a new chart version would change the
   * output.
   */
  readonly version: string;

  /**
   * The `sha256:…` digest of the chart's archive, or of its OCI manifest. A chart with another digest is refused.
   * @default - whatever the repository serves under that version
   */
  readonly digest?: string;

  /**
   * Whether to connect to the OCI registry over plain HTTP.
   * @default - plain HTTP is used only for a registry on a loopback address
   */
  readonly insecure?: boolean;
}

/** Where the Helm chart of a `RenderedComponent` comes from. A pulled chart is kept in the user's cache folder. */
export class ChartSource {
  /**
   * A local chart folder or archive, relative to the working directory. The chart's dependencies must be in its
   * `charts` folder: run `helm dependency build` first.
   */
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
