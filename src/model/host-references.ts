/** What an object of a guest cluster takes from applications on the host: their addresses and their Secrets. */
import { mapScalars } from '../core/ciphertext';
import { listAt, mapAt, valueAt, visit } from '../core/json';
import { Manifest } from '../core/manifest';
import { ALL_KEYS } from '../cozystack/guests';

/** A Service's name up to `.svc`, where no domain follows. */
const SHORT_SERVICE_NAME = /[a-z0-9-]+\.[a-z0-9-]+\.svc(?!\.?[a-z0-9-])/g;

/** Annotations and labels may hold a Secret's name without being a use of it. */
const isMetadata = (step: unknown) => step === 'metadata';

/** The Services that an object names without a domain. */
export function shortServiceNames(object: Manifest): string[] {
  return JSON.stringify(object).replace(/\\./g, ' ').match(SHORT_SERVICE_NAME) ?? [];
}

/** A copy in which these Services of the host have their full names, wherever in a text they stand. */
export function withHostDomain(object: Manifest, services: { has(name: string): boolean }, domain: string): Manifest {
  const complete = (name: string) => (services.has(name) ? `${name}.${domain}` : name);
  return mapScalars(object, (value) =>
    typeof value === 'string' ? value.replace(SHORT_SERVICE_NAME, complete) : value,
  );
}

/**
 * Where an object names one of these Secrets, with the keys that it reads there. Any field counts, since a custom resource
 * may call it anything. A use that names no key reads `ALL_KEYS`.
 */
export function secretUses(
  object: Manifest,
  secrets: { has(name: string): boolean },
): { name: string; keys: string[] }[] {
  const uses: { name: string; keys: string[] }[] = [];
  visit(object, (name, path) => {
    if (typeof name !== 'string' || !secrets.has(name) || path.some(isMetadata)) return;
    const reference = mapAt(object, path.slice(0, -1));
    const named = [reference, ...listAt(reference, ['items'])].map((each) => valueAt(each, ['key']));
    const keys = named.filter((key) => typeof key === 'string');
    uses.push({ name, keys: keys.length > 0 ? keys : [ALL_KEYS] });
  });
  return uses;
}
