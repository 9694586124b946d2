import { ApiResource, definedResources, namespacer } from '../core/api-resources';
import { Labels, SYSTEM_NAMESPACE, VALUES_SECRET } from '../catalog/conventions';
import { Kinds } from '../core/kinds';
import { identity, Identity, idOf, isType, Manifest, ObjectType } from '../core/manifest';
import { overlay } from '../core/merge';

/** What one cluster is known to hold so far: what is declared, derived and rendered. */
export class ObjectStore {
  /** The resources of the CRDs here. */
  public readonly defined: ApiResource[] = [];
  private readonly objects = new Map<string, Manifest>();

  /** Grows whenever an object arrives. */
  public get size(): number {
    return this.objects.size;
  }

  /** Adds objects, and returns them with their namespaces. Where one is here already, the fields that it has stay. */
  public add(objects: readonly Manifest[], namespace = 'default'): Manifest[] {
    this.defined.push(...definedResources(objects));
    const place = namespacer(this.defined);
    const placed = objects.map((each) => place(each, namespace));
    for (const object of placed) {
      const present = this.objects.get(idOf(object));
      this.objects.set(idOf(object), present ? (overlay(object, present) as Manifest) : object);
    }
    return placed;
  }

  /** Whether this very object was added. */
  public has(wanted: Identity): boolean {
    return this.objects.has(idOf(wanted));
  }

  /** A copy in which the objects with these ids are as in an earlier copy, or gone. */
  public copy(earlier?: ObjectStore, ids: Iterable<string> = []): ObjectStore {
    const copy = new ObjectStore();
    copy.defined.push(...this.defined);
    for (const [id, object] of this.objects) copy.objects.set(id, object);
    for (const id of ids) {
      const object = earlier?.objects.get(id);
      if (object) copy.objects.set(id, object);
      else copy.objects.delete(id);
    }
    return copy;
  }

  /** An object, which may be the copy of the cluster values that the operator puts in each system namespace. */
  public find(wanted: Identity): Manifest | undefined {
    const { name, namespace = '' } = wanted.metadata;
    const found = this.objects.get(idOf(wanted));
    if (found || name !== VALUES_SECRET || !isType(wanted, Kinds.Secret)) return found;
    const labels = this.objects.get(idOf(identity(Kinds.Namespace, namespace)))?.metadata.labels;
    const original = this.objects.get(idOf(identity(Kinds.Secret, name, SYSTEM_NAMESPACE)));
    if (!original || labels?.[Labels.system] !== 'true') return undefined;
    return { ...original, metadata: { ...original.metadata, namespace } };
  }

  /** Every object, or those of one type. */
  public list(type?: ObjectType): Manifest[] {
    return [...this.objects.values()].filter((object) => !type || isType(object, type));
  }
}
