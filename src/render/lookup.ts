import { ApiResource, BUILT_IN_RESOURCES, guessedResource } from '../core/api-resources';
import { withLoopbackServer } from './loopback';
import { ObjectStore } from './object-store';
import { groupBy, sortedBy } from '../core/collections';
import { mapAt, mapValues } from '../core/json';
import { Kinds } from '../core/kinds';
import { groupOf, identity, idOf, isType, Manifest } from '../core/manifest';
import { cacheKey } from '../tools/cache';

const UID = '00000000-0000-0000-0000-000000000000';

/** The read-only part of the Kubernetes API that `lookup` uses, answered from what is known of a cluster. */
export class LookupApi {
  private readonly resources: Map<string, ApiResource[]>;

  constructor(
    private readonly store: ObjectStore,
    private readonly kubeVersion: string,
    more: readonly ApiResource[],
    /** Hears of each request for an object or a list. */
    private readonly onRequest?: (subject: { kind: string; namespace?: string; name?: string }) => void,
  ) {
    const known = [...store.list().map(guessedResource), ...more, ...store.defined, ...BUILT_IN_RESOURCES];
    const distinct = new Map(known.map((resource) => [`${resource.apiVersion}/${resource.kind}`, resource]));
    const sorted = sortedBy(distinct, ([name]) => name).map(([, resource]) => resource);
    this.resources = groupBy(sorted, ({ apiVersion }) => apiVersion);
  }

  /** The body for a GET, or undefined for "not found". */
  public get(path: string): object | undefined {
    if (path === '/version') {
      const [major, minor] = this.kubeVersion.split('.');
      return { major, minor, gitVersion: `v${this.kubeVersion}` };
    }
    if (path === '/api') return { kind: 'APIVersions', versions: ['v1'] };
    if (path === '/apis') return this.groups();
    const { apiVersion, plural, namespace, name } = parseApiPath(path);
    const resources = this.resources.get(apiVersion) ?? [];
    if (plural === undefined) {
      // A 404 for an unknown group would fail the render, where an empty list lets `lookup` find nothing.
      const listed = resources.map(({ kind, namespaced, plural }) => ({
        name: plural,
        kind,
        namespaced,
        verbs: ['get', 'list'],
      }));
      return apiVersion
        ? { kind: 'APIResourceList', apiVersion: 'v1', groupVersion: apiVersion, resources: listed }
        : undefined;
    }
    const resource = resources.find((each) => each.plural === plural);
    if (!resource) return undefined;
    this.onRequest?.({ kind: resource.kind, namespace, name });
    if (name !== undefined) {
      const object = this.store.find(identity(resource, name, namespace));
      return object && asServed(object);
    }
    const items = this.store.list(resource).filter(({ metadata }) => !namespace || metadata.namespace === namespace);
    return { apiVersion, kind: `${resource.kind}List`, metadata: {}, items: sortedBy(items, idOf).map(asServed) };
  }

  /** A digest of the answers to these requests. While it stays the same, so does what a chart makes of them. */
  public digest(paths: readonly string[]): string {
    return cacheKey([...new Set(paths)].sort().map((path) => [path, this.get(path)]));
  }

  private groups(): object {
    const byGroup = groupBy(this.resources.keys(), (apiVersion) => groupOf({ apiVersion, kind: '' }));
    byGroup.delete('');
    const groups = Array.from(byGroup, ([name, apiVersions]) => {
      const versions = apiVersions.map((groupVersion) => ({ groupVersion, version: groupVersion.split('/')[1] }));
      return { name, versions, preferredVersion: versions[0] };
    });
    return { kind: 'APIGroupList', apiVersion: 'v1', groups };
  }
}

/** The parts of a request's path. */
export function parseApiPath(path: string) {
  const [, apiVersion = '', namespace, plural, name]: (string | undefined)[] =
    /^\/(?:api\/(?=v1)|apis\/)(v1(?=\/|$)|[^/]+\/[^/]+)(?:\/namespaces\/([^/]+)(?=\/))?(?:\/([^/]+))?(?:\/([^/]+))?$/.exec(
      path,
    ) ?? [];
  return { apiVersion, namespace, plural, name };
}

function asServed(object: Manifest): Manifest {
  const served = { ...object, metadata: { uid: UID, ...object.metadata } };
  if (!isType(object, Kinds.Secret)) return served;
  const encoded = mapValues(mapAt(object, ['stringData']), (text) => Buffer.from(String(text)).toString('base64'));
  return { ...served, stringData: undefined, data: { ...mapAt(object, ['data']), ...encoded } };
}

/** Serves an API on loopback while the work lasts, and returns the work's result with the paths that were asked for. */
export async function withLookupServer<T>(api: LookupApi, work: (url: string) => Promise<T>): Promise<[T, string[]]> {
  const paths: string[] = [];
  const answer = (path: string) => {
    paths.push(path);
    const body = api.get(path);
    return body && JSON.stringify(body);
  };
  return [await withLoopbackServer(answer, work), paths];
}
