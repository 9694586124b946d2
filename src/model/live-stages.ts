/** Which of a cluster's Flux Kustomizations apply a set of manifests, and what each of them has applied. */
import { posix } from 'node:path';
import { Delivery, kustomizationName, stageKustomization } from './stage-files';
import { FLUX_FOLDER, stageOf } from './stages';
import { SYSTEM_NAMESPACE } from '../catalog/conventions';
import { memoize } from '../core/collections';
import { DiagnosticError } from '../core/diagnostic';
import { listAt, valueAt } from '../core/json';
import { fluxSourceType, Kinds } from '../core/kinds';
import { identity, Identity, idOf, isType, Manifest } from '../core/manifest';
import { Annotations } from '../cozystack/annotations';

/** Flux labels everything that it applies with the name and the namespace of the Kustomization. */
export const APPLIED_BY = {
  name: 'kustomize.toolkit.fluxcd.io/name',
  namespace: 'kustomize.toolkit.fluxcd.io/namespace',
} as const;

/** The Flux Kustomizations of a cluster, seen from one set of manifests. */
export class LiveStages {
  /** Those that apply the manifests, or that applied a stage which has since left them. */
  public readonly own: ReadonlySet<Manifest>;

  private readonly holders = new Map<string, Manifest>();
  private readonly byStage = new Map<string | undefined, Manifest>();

  /** @param delivery how the manifests say that they are delivered. Without it, Flux's inventories tell. */
  constructor(
    live: readonly Manifest[],
    declared: readonly Manifest[],
    private readonly delivery?: Delivery,
  ) {
    const all = live.filter((object) => isType(object, Kinds.Kustomization));
    for (const each of all) for (const object of inventoryOf(each)) this.holders.set(idOf(object), each);
    const holding = new Set(declared.flatMap((object) => this.holderOf(object) ?? []));
    const folders = new Set([...holding].filter(appliedStage).map(folderOf));
    const isOwnStage = (each: Manifest) => {
      const stage = appliedStage(each);
      if (stage === undefined) return false;
      return delivery ? idOf(each) === idOf(stageIdentity(stage, delivery)) : folders.has(folderOf(each));
    };
    const stages = all.filter(isOwnStage);
    for (const each of stages) this.byStage.set(appliedStage(each), each);
    this.own = new Set([...stages, ...holding]);
  }

  /** The Kustomization that applies the Kustomizations of the stages. */
  public get root(): Manifest | undefined {
    return this.byStage.get(FLUX_FOLDER);
  }

  /** The Kustomization whose inventory lists an object. */
  public holderOf(object: Identity): Manifest | undefined {
    // The server drops the namespace of a cluster-scoped object.
    return this.holders.get(idOf(object)) ?? this.holders.get(idOf(identity(object, object.metadata.name)));
  }

  /** The Kustomization on the cluster that applies a declared object. */
  public applierOf(object: Manifest): Manifest | undefined {
    return this.byStage.get(stageOf(object)) ?? this.holderOf(object) ?? this.onlyPlainKustomization();
  }

  /** The Kustomization that applies a stage, or that should and is missing. */
  public expectedFor(stage: string): Identity | undefined {
    return this.byStage.get(stage) ?? (this.delivery && stageIdentity(stage, this.delivery));
  }

  /** A user's own Kustomization that applies the whole folder also applies what is new in it. */
  private onlyPlainKustomization(): Manifest | undefined {
    return this.own.size === 1 && this.byStage.size === 0 ? [...this.own][0] : undefined;
  }
}

/** The stage that a Kustomization was generated for. */
export function appliedStage(kustomization: Manifest): string | undefined {
  return kustomization.metadata.annotations?.[Annotations.appliesStage];
}

/** The objects that a Kustomization applied last. Mirrors internal/inventory of kustomize-controller. */
export const inventoryOf: (kustomization: Manifest) => Identity[] = memoize((kustomization) =>
  listAt(kustomization, ['status', 'inventory', 'entries']).flatMap((entry) => {
    const [, namespace, name, group, kind] =
      /^([^_]*)_(.+)_([^_]*)_([^_]+)$/.exec(String(valueAt(entry, ['id']))) ?? [];
    if (!kind) return [];
    const apiVersion = [group, valueAt(entry, ['v'])].filter(Boolean).join('/');
    // The name of a role may hold a colon, which the inventory writes as two underscores.
    return identity({ apiVersion, kind }, name.replaceAll('__', ':'), namespace || undefined);
  }),
);

/** The Flux source that a Kustomization reads. */
export function sourceOfKustomization(kustomization: Manifest): Identity {
  const setting = (key: string) => valueAt(kustomization.spec, ['sourceRef', key]) as string;
  const namespace = setting('namespace') ?? kustomization.metadata.namespace;
  return identity(fluxSourceType(setting('kind')), setting('name'), namespace);
}

/** Whether Flux has been told to leave a Kustomization, a source or a release as it is. */
export function isSuspended(object: Manifest): boolean {
  return valueAt(object.spec, ['suspend']) === true;
}

/** Throws where the stages of these names come from another folder, as they do when the context is another cluster's. */
export function refuseOtherDelivery(live: readonly Manifest[], delivery: Delivery): void {
  const expected = stageKustomization({ name: FLUX_FOLDER, after: [], wait: false, objects: [] }, delivery);
  const root = live.find((each) => each.kind === expected.kind && idOf(each) === idOf(expected));
  const [followed, wanted] = [root ?? expected, expected].map((each) =>
    posix.dirname(posix.normalize(String(valueAt(each.spec, ['path'])))),
  );
  if (followed === wanted) return;
  throw new DiagnosticError({
    code: 'cluster-follows-other-folder',
    message: `Flux on this cluster applies the folder ${followed}, but the manifests are for ${wanted}`,
    next: 'Check --context and --cluster.',
  });
}

function stageIdentity(stage: string, delivery: Delivery): Identity {
  const namespace = delivery.source.namespace ?? SYSTEM_NAMESPACE;
  return identity(Kinds.Kustomization, kustomizationName(stage, delivery), namespace);
}

function folderOf(kustomization: Manifest): string {
  const folder = posix.dirname(String(valueAt(kustomization.spec, ['path'])));
  return `${idOf(sourceOfKustomization(kustomization))} ${folder}`;
}
