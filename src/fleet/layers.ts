import * as path from 'node:path';
import { Located, Reference } from './definition';
import { unique } from '../core/collections';
import { Diagnostic, DiagnosticError, Location } from '../core/diagnostic';
import { JsonMap, listAt, mapAt, Path, valueAt } from '../core/json';
import { overlay } from '../core/merge';

/** One file's say on a setting. */
export interface Layer {
  readonly value: unknown;
  /** The folder that its paths start from. */
  readonly folder: string;
  locate(path: Path): Location;
}

/** A setting as the files of a fleet give it, the weakest first. A later scalar wins, maps merge, and lists add up. */
export class Layers {
  constructor(
    public readonly layers: readonly Layer[],
    private readonly around?: Layers,
  ) {}

  /** Whether any file gives the setting. */
  public get isSet(): boolean {
    return this.layers.length > 0;
  }

  /** The setting under a key. */
  public at(key: string): Layers {
    const giving = this.layers.filter((layer) => valueAt(layer.value, [key]) !== undefined);
    return new Layers(
      giving.map((layer) => layerAt(layer, key)),
      this,
    );
  }

  /** The value that wins. The schema has vouched for its type. */
  public value<T = string>(): T | undefined {
    return this.layers.at(-1)?.value as T | undefined;
  }

  /** The keys of a map, in the order of their first appearance. */
  public keys(): string[] {
    return unique(this.layers.flatMap((layer) => Object.keys(mapAt(layer.value, []))));
  }

  /** The items of every layer's list. */
  public items(): Layers[] {
    return this.layers.flatMap((layer) =>
      listAt(layer.value, []).map((_, index) => new Layers([layerAt(layer, index)])),
    );
  }

  /** Each layer alone. */
  public each(): Layers[] {
    return this.layers.map((layer) => new Layers([layer]));
  }

  /** The value as a path from the file that gives it. */
  public reference(): Reference {
    const { value, folder, locate } = this.layers[this.layers.length - 1];
    // `-` would be standard input.
    const joined = path.isAbsolute(String(value)) ? String(value) : path.join(folder, String(value));
    return withLocation({ path: joined === '-' ? './-' : joined }, () => locate([]));
  }

  /** Free-form maps, merged as Helm merges values files. */
  public merged(): Located {
    return mergeLocated(this.layers as readonly Located[]);
  }

  /** Where the setting is written, or else the nearest one around it. */
  public locate(at: Path = []): Location {
    return this.isSet ? locateIn(this.layers, at) : (this.around?.locate() ?? {});
  }
}

function layerAt(layer: Layer, step: string | number): Layer {
  return { value: valueAt(layer.value, [step]), folder: layer.folder, locate: (at) => layer.locate([step, ...at]) };
}

/** Where the last layer that comes nearest to a path has it. */
function locateIn(layers: readonly Omit<Layer, 'folder'>[], at: Path): Location {
  const lastFirst = [...layers].reverse();
  for (let length = at.length; length > 0; length--) {
    const giver = lastFirst.find((layer) => valueAt(layer.value, at.slice(0, length)) !== undefined);
    if (giver) return giver.locate(at);
  }
  return lastFirst[0]?.locate(at) ?? {};
}

/** Lays maps over each other, and still knows where each value came from. */
export function mergeLocated(layers: readonly Located[]): Located {
  return { value: overlay(...layers.map((layer): JsonMap => layer.value)), locate: (at) => locateIn(layers, at) };
}

/** Adds a location that is looked up only when it is read: finding a line takes a second, slow parse of the file. */
export function withLocation<T extends object>(value: T, locate: () => Location): T & { readonly location: Location } {
  return Object.defineProperty(value, 'location', { get: locate, enumerable: true }) as T & { location: Location };
}

/** Reads a file that a fleet names. A missing one is reported at the line that names it. */
export function readReferenced<T>(file: Reference, read: (path: string) => T, faults: Diagnostic[]): T | undefined {
  try {
    return read(file.path);
  } catch (error) {
    if (!(error instanceof DiagnosticError)) throw error;
    faults.push(...error.diagnostics.map((each) => atReference(each, file)));
    return undefined;
  }
}

/** Moves the finding that a file cannot be read to the line that names the file. */
export function atReference(diagnostic: Diagnostic, file: Reference): Diagnostic {
  if (diagnostic.code !== 'unreadable-file') return diagnostic;
  const { code, message, next, file: unreadable = file.path } = diagnostic;
  return {
    code,
    message: message.includes(unreadable) ? message : `${unreadable}: ${message}`,
    next,
    ...file.location,
  };
}
