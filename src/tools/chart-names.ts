/** The form of a version that names one release. */
export const EXACT_VERSION = /^v?\d+\.\d+\.\d+(?:-[\dA-Za-z.-]+)?(?:\+[\dA-Za-z.-]+)?$/;

/** A chart in a Helm repository or an OCI registry. */
export interface RemoteChart {
  /** `https://HOST/PATH` or `oci://HOST/PATH`, without the chart's name. */
  readonly repository: string;
  readonly name: string;
  /** Whether a registry is spoken to over plain HTTP. One on loopback always is. */
  readonly insecure?: boolean;
}

/** Whether a repository's URL is that of an OCI registry. */
export function isOciUrl(url: string): boolean {
  return url.startsWith('oci://');
}

/** Whether a version names one release, and is no range. */
export function isExactVersion(version: string | undefined): version is string {
  return EXACT_VERSION.test(version ?? '');
}

/** The tag of a chart's version. A tag cannot hold a `+`. */
export function tagOfVersion(version: string): string {
  return version.replace('+', '_');
}

/** The version that a chart's tag stands for. */
export function versionOfTag(tag: string): string {
  return tag.replace('_', '+');
}

/** A chart's address in one piece. */
export function chartAddress({ repository, name }: RemoteChart): string {
  return `${withoutEndSlash(repository)}/${name}`;
}

/** The chart at `oci://HOST/PATH/NAME`. */
export function splitChartUrl(url: string): RemoteChart {
  const address = withoutEndSlash(url);
  const slash = address.lastIndexOf('/');
  return { repository: address.slice(0, slash), name: address.slice(slash + 1) };
}

/** A repository's URL in the one spelling by which it is compared. */
export function withoutEndSlash(url: string): string {
  return url.replace(/\/+$/, '');
}
