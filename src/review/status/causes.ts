import { State } from './types';
import { Identity, idOf } from '../../core/manifest';

/** What is wrong with one object. */
export interface Trouble {
  readonly state: Exclude<State, 'ready'>;
  readonly message: string;
}

/** What one object says about itself, and where to look next. */
export interface Link {
  /** It counts as a cause only where none of `next` has one. */
  readonly trouble?: Trouble;
  /** What it waits for, or consists of. */
  readonly next?: readonly Identity[];
}

/** The way from an object to one of its first causes. */
export interface Chain extends Trouble {
  readonly objects: readonly Identity[];
}

/** Follows links to the objects that wait for nothing else. Each object is looked at once. */
export class CauseFinder {
  private readonly known = new Map<string, readonly Chain[]>();

  constructor(private readonly linkOf: (object: Identity) => Link) {}

  /** Every chain that has been followed. Each begins at another object, or ends at another. */
  public get all(): Chain[] {
    return [...this.known.values()].flat();
  }

  /** The shortest way to each first cause of an object. There is none where it is ready. */
  public chainsFrom(object: Identity): readonly Chain[] {
    const id = idOf(object);
    const known = this.known.get(id);
    if (known) return known;
    // In a circle of objects that wait for each other, the last one becomes the cause.
    this.known.set(id, []);
    const { trouble, next = [] } = this.linkOf(object);
    const deeper = shortestToEachCause(next.flatMap((each) => this.chainsFrom(each)));
    const chains = deeper.map((chain) => ({ ...chain, objects: [object, ...chain.objects] }));
    if (chains.length === 0 && trouble) chains.push({ ...trouble, objects: [object] });
    this.known.set(id, chains);
    return chains;
  }
}

/** The id of the object at the end of a chain. */
export function causeIdOf({ objects }: Chain): string {
  return idOf(objects[objects.length - 1]);
}

/** Of the chains that end at the same object, the shortest. */
export function shortestToEachCause(chains: readonly Chain[]): Chain[] {
  const shortest = new Map<string, Chain>();
  for (const chain of chains) {
    const rival = shortest.get(causeIdOf(chain));
    if (!rival || chain.objects.length < rival.objects.length) shortest.set(causeIdOf(chain), chain);
  }
  return [...shortest.values()];
}
