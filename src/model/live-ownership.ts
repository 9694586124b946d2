/** Reads `metadata.managedFields`, in which the API server records who set each field of an object. */
import { isMap, JsonMap, listAt, own, sameJson, valueAt } from '../core/json';
import { Manifest } from '../core/manifest';

const FLUX = 'kustomize-controller';

/** Programs that add to declared objects as part of their work. Cozystack's API is none: it writes for a person. */
const CONTROLLERS =
  /^(?:kube-(?:apiserver|controller-manager|scheduler)|k3s|(?:helm|source)-controller|source-watcher|cozystack-(?!api$).*|flux-shard-operator|(?:cert-manager-)?cainjector|clusterrole-aggregation-controller)$/;

/** A program that has written to an object. */
export interface Manager {
  readonly name: string;
  readonly operation: string;
  /** When it last changed any of its fields. */
  readonly time?: string;
  /** Such as `scale`, where it did not write to the object itself. */
  readonly subresource?: string;
}

interface Claim {
  readonly manager: Manager;
  readonly fields: JsonMap;
}

/** Who owns one place in an object. */
export class Ownership {
  /** Of a whole object. Undefined where the object lacks the record, as `kubectl get` prints it by default. */
  public static of(object: Manifest): Ownership | undefined {
    const claims = listAt(object, ['metadata', 'managedFields']).flatMap((entry) => {
      const { manager: name, operation, time, subresource, fieldsV1: fields } = entry as JsonMap;
      if (!isMap(fields) || subresource === 'status') return [];
      return { manager: { name, operation, time, subresource } as Manager, fields };
    });
    return claims.length > 0 ? new Ownership(claims) : undefined;
  }

  private constructor(private readonly claims: readonly Claim[]) {}

  /** Those that own this place, or anything below it. */
  public get managers(): Manager[] {
    return this.claims.map((claim) => claim.manager);
  }

  /** Whether the parts of this value have owners of their own. Otherwise the server replaces it as a whole. */
  public get isDivided(): boolean {
    return this.claims.some(({ fields }) => Object.keys(fields).some((key) => key !== '.'));
  }

  /** Of a key of a map. */
  public key(name: string): Ownership {
    return this.below((fields) => own(fields, `f:${name}`));
  }

  /** Of an item of a list. */
  public item(item: unknown): Ownership {
    const isItem = (step: string) =>
      (step.startsWith('v:') && sameJson(JSON.parse(step.slice(2)), item)) ||
      (step.startsWith('k:') &&
        Object.entries(JSON.parse(step.slice(2))).every(([key, value]) => valueAt(item, [key]) === value));
    return this.below((fields) => own(fields, Object.keys(fields).find(isItem) ?? ''));
  }

  /** The fields by which the server tells this list's items apart. There are none in a list of plain values. */
  public get itemKeys(): string[] {
    const step = this.claims.flatMap(({ fields }) => Object.keys(fields)).find((each) => each.startsWith('k:'));
    return step ? Object.keys(JSON.parse(step.slice(2))) : [];
  }

  private below(pick: (fields: JsonMap) => unknown): Ownership {
    return new Ownership(
      this.claims.flatMap(({ manager, fields }) => {
        const inner = pick(fields);
        return isMap(inner) ? { manager, fields: inner } : [];
      }),
    );
  }
}

/** Whether this is Flux applying manifests. */
export function isFlux({ name, operation }: Manager): boolean {
  return name === FLUX && operation === 'Apply';
}

/** Whether this applies manifests: Flux, or `bootstrap` under its name of `kubectl-cozy8s`. */
export function appliesManifests(manager: Manager): boolean {
  return isFlux(manager) || manager.name === 'kubectl-cozy8s';
}

/** Whether Flux takes over this manager's fields, and so removes those that Git lacks. Mirrors `apply` of kustomize-controller. */
export function isTakenOverByFlux({ name, operation, subresource }: Manager): boolean {
  if (subresource) return false;
  const isUpdate = operation === 'Update';
  return name.startsWith('kubectl') || (isUpdate && (name.startsWith('before-first-apply') || name.startsWith(FLUX)));
}

/** Whether this is a controller of Kubernetes, Flux or Cozystack. */
export function isController({ name }: Manager): boolean {
  return CONTROLLERS.test(name);
}
