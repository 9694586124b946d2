import { ReleaseOutcome } from './types';
import { isMap, mapValues, own, sameJson } from '../core/json';
import { idOf, Manifest } from '../core/manifest';

/** What stands in for a value that a chart makes up anew on every run. */
const GENERATED = '(generated)';

/** Tells a release from all others. Those inside two guest clusters may have one name. */
export function releaseKey({ guestCluster, release }: Pick<ReleaseOutcome, 'guestCluster' | 'release'>): string {
  return `${guestCluster ?? ''}\0${release}`;
}

/**
 * The releases of one render, with whatever a second render of the same input gave otherwise masked. One that the
 * second render lacks is blocked, since nothing then tells its passwords from its other values.
 */
export function maskGenerated(first: readonly ReleaseOutcome[], second: readonly ReleaseOutcome[]): ReleaseOutcome[] {
  const samples = new Map(second.map((outcome) => [releaseKey(outcome), outcome]));
  return first.map((outcome) => {
    const sample = samples.get(releaseKey(outcome));
    if (outcome.status !== 'rendered' || sample?.renderId === outcome.renderId) return outcome;
    if (sample?.status !== 'rendered') {
      const cause = sample?.reason ?? 'nothing creates the release in that render';
      const reason = `its generated values, such as passwords, cannot be masked, because the second render that finds them gave no result: ${cause}`;
      return { ...outcome, status: 'blocked', reason, objects: [] };
    }
    const byId = new Map(sample.objects.map((object) => [idOf(object), object]));
    // Helm keeps its order, so an object with a generated name is found by its place.
    const twinOf = (object: Manifest, index: number) =>
      byId.get(idOf(object)) ?? (sample.objects[index]?.kind === object.kind ? sample.objects[index] : object);
    return {
      ...outcome,
      objects: outcome.objects.map((object, index) => masked(object, twinOf(object, index)) as Manifest),
    };
  });
}

/** A value with every part masked that differs from its twin. In text, that is each line that differs. */
export function masked(value: unknown, twin: unknown): unknown {
  if (sameJson(value, twin)) return value;
  if (isMap(value) && isMap(twin)) return mapValues(value, (inner, key) => masked(inner, own(twin, key)));
  if (Array.isArray(value) && Array.isArray(twin) && value.length === twin.length)
    return value.map((inner, index) => masked(inner, twin[index]));
  if (typeof value !== 'string' || typeof twin !== 'string') return GENERATED;
  const [lines, twinLines] = [linesOf(value), linesOf(twin)];
  if (lines.length !== twinLines.length) return GENERATED;
  return lines.map((line, index) => (line === twinLines[index] ? line : GENERATED)).join('\n');
}

/** A certificate or a key counts as one line: two of them differ in length, and share some lines, by chance. */
function linesOf(text: string): string[] {
  return Array.from(
    `${text}\n`.matchAll(/([^\n]*-----BEGIN [A-Z ]+-----[\w\s+/=]*-----END [^\n]*|[^\n]*)\n/g),
    ([, line]) => line,
  );
}
