import { Application } from './applications';
import { Cluster } from './cluster';
import { groupBy } from '../core/collections';
import { JsonMap } from '../core/json';
import { nearest, shortlist } from '../core/suggest';

/** An application whose values fit its schema, with those values as its chart sees them. */
export interface CheckedApplication {
  readonly application: Application;
  readonly values: JsonMap;
}

/** The declared applications, indexed so that a reference costs the same in a cluster of any size. */
export class DeclaredApplications {
  private readonly namesByKind = new Map<string, ReadonlySet<string>>();
  private readonly byPlace = new Map<string, Map<string, Application>>();
  private readonly byName: Map<string, Application[]>;
  private readonly checked: Map<Application, CheckedApplication>;

  constructor(
    checked: readonly CheckedApplication[],
    public readonly cluster: Cluster,
  ) {
    this.checked = new Map(checked.map((each) => [each.application, each]));
    this.byName = groupBy(cluster.applications, ({ kind, name }) => `${kind}/${name}`);
    for (const application of cluster.applications) {
      const { kind, name, namespace } = application;
      this.byPlace.set(`${kind}/${namespace}`, this.named(kind, namespace).set(name, application));
    }
  }

  /** The applications of a kind in a namespace, by name. */
  public named(kind: string, namespace: string): Map<string, Application> {
    return this.byPlace.get(`${kind}/${namespace}`) ?? new Map();
  }

  /** An application with its values, unless they do not fit its schema. */
  public find(kind: string, namespace: string, name: string): CheckedApplication | undefined {
    const application = this.named(kind, namespace).get(name);
    return application && this.checked.get(application);
  }

  /** The namespaces that have an application of this kind and name. */
  public namespacesOf(kind: string, name: string): string[] {
    return (this.byName.get(`${kind}/${name}`) ?? []).map(({ namespace }) => namespace);
  }

  /** The names of the declared objects of a Kubernetes kind. */
  public objectNames(kind: string): ReadonlySet<string> {
    const names =
      this.namesByKind.get(kind) ??
      new Set(this.cluster.declared.filter((object) => object.kind === kind).map(({ metadata }) => metadata.name));
    this.namesByKind.set(kind, names);
    return names;
  }
}

/**
 * The application that an unknown name most likely means: the one whose HelmRelease has that name, or one spelt like it.
 * @param neighbours the applications of that kind in the namespace, by name
 * @param referrer the application that holds the name, and so is not meant
 */
export function likelyApplication(
  name: string,
  kind: string,
  neighbours: ReadonlyMap<string, Application>,
  { kinds }: Cluster,
  referrer?: Application,
): string | undefined {
  const isOther = (each: string) => neighbours.has(each) && neighbours.get(each) !== referrer;
  const prefix = kinds.get(kind)?.prefix ?? '';
  const unprefixed = name.slice(prefix.length);
  if (name.startsWith(prefix) && isOther(unprefixed)) return unprefixed;
  return nearest(name, shortlist(name, neighbours).filter(isOther));
}
