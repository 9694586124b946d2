/** Where an object on a cluster differs from its manifest, and who owns each of those fields. */
import { sameMeaning } from '../fields';
import { CatalogData } from '../../catalog/types';
import { isCiphertext, withoutComments } from '../../core/ciphertext';
import { unique } from '../../core/collections';
import {
  compact,
  isMap,
  JsonMap,
  mapAt,
  mapValues,
  own,
  Path,
  sameJson,
  unlessEmpty,
  valueAt,
  withValueAt,
} from '../../core/json';
import { Kinds } from '../../core/kinds';
import { isType, Manifest } from '../../core/manifest';
import { applicationOf } from '../../cozystack/applications';
import { withApiDefaults } from '../../cozystack/server-defaults';
import { withoutGeneratedFields } from '../../model/live-object';
import { appliesManifests, isController, isFlux, Manager, Ownership } from '../../model/live-ownership';

/** One field that differs. A value is absent where that side lacks the field. */
export interface Difference {
  /** In the object on the cluster. */
  readonly path: Path;
  readonly declared?: unknown;
  readonly live?: unknown;
  /** Absent where the object does not record who set its fields. */
  readonly owners?: readonly Manager[];
}

interface Place {
  readonly path: Path;
  readonly ownership?: Ownership;
  /** Whether this lies in a chart's values, to which the API server adds nothing and from which it drops nothing. */
  readonly isFreeForm: boolean;
  /** In an application's values: what Cozystack's API would show here for the manifest. */
  readonly defaulted?: unknown;
}

const COZYSTACK_API = 'cozystack-api';

/**
 * The differences that someone made. What servers and controllers add is left out, and so is what SOPS encrypted.
 * @param chosen the part of the live object that no default and no chart explains, for where no owner is recorded
 */
export function differencesOf(
  declared: Manifest,
  live: Manifest,
  catalog: CatalogData,
  chosen?: Manifest,
): Difference[] {
  const [wanted, found] = [comparedParts(declared), comparedParts(live)];
  const application = applicationOf(live);
  const ownership = Ownership.of(live);
  const wasApplied = Boolean(ownership?.managers.some(isFlux));
  // Cozystack's API shows an application's values under `spec`, and records no owner for them.
  const compared = application?.form === 'api-object' ? [{ spec: wanted.spec }, { spec: found.spec }] : [wanted, found];
  const schema = application && own(catalog.kinds, application.kind)?.schema;
  const valuesPath = application?.valuesPath ?? [];
  const defaulted = schema && withValueAt({}, valuesPath, withApiDefaults(mapAt(declared, valuesPath), schema));
  const place = { path: [], ownership, isFreeForm: application?.form === 'api-object', defaulted };
  const all = [...compare(compared[0], compared[1], place, wasApplied)];
  if (all.length === 0) return all;

  const unstamped = withoutGeneratedFields(live, catalog);
  return all.filter(({ path, declared: inGit, live: value, owners }) => {
    const isValue = application !== undefined && valuesPath.every((step, index) => path[index] === step);
    if (inGit !== undefined) return true;
    if (path[0] === 'metadata' && valueAt(unstamped, path) === undefined) return false;
    if (!owners) return isValue || path[0] === 'data' || valueAt(chosen, path) !== undefined;
    // What a controller also owns is its own, whether or not Git once had it too.
    if (owners.some(isController) && owners.every((owner) => isController(owner) || appliesManifests(owner)))
      return false;
    if (!path.includes('values') && owners.every(isFlux) && mayBeAddedByFlux(path, value)) return false;
    const isReleaseSetting = application !== undefined && path[0] === 'spec' && !isValue;
    return owners.some((owner) => !isController(owner) && !(isReleaseSetting && owner.name === COZYSTACK_API));
  });
}

/** Flux passes an object of Kubernetes' own kinds through its Go type, which adds empty values, and gives each port a protocol. */
function mayBeAddedByFlux(path: Path, value: unknown): boolean {
  const step = path.at(-1);
  return typeof step === 'string' && (step === 'protocol' || isMap(value) || !value);
}

function comparedParts(object: Manifest): JsonMap {
  const { apiVersion: _apiVersion, kind: _kind, status: _status, sops, metadata, ...rest } = object;
  const { stringData, ...body } = sops ? withoutComments(rest) : rest;
  const { labels = {}, annotations = {} } = metadata;
  if (!isType(object, Kinds.Secret)) return compact({ ...body, stringData, metadata: { labels, annotations } });
  const encode = (text: unknown) => (isCiphertext(text) ? text : Buffer.from(String(text)).toString('base64'));
  const data = { ...mapAt(body, ['data']), ...mapValues(mapAt(stringData, []), encode) };
  return { ...body, data, metadata: { labels, annotations } };
}

/** @param wasApplied whether Flux has applied the object, so that a value which it does not own was changed since */
function* compare(declared: unknown, live: unknown, place: Place, wasApplied: boolean): Iterable<Difference> {
  const { path, ownership, isFreeForm, defaulted } = place;
  const key = String(path.at(-1));
  if (sameMeaning(declared, live, key) || isHidden(declared, live)) return;
  // An edit through Cozystack's API stores every default, which changes nothing that the chart renders.
  if (live !== undefined && sameJson(live, defaulted)) return;
  const difference = compact({ path, declared, live, owners: ownership?.managers });
  const isWhole = ownership !== undefined && ownership.managers.length > 0 && !ownership.isDivided;

  // An entry that one writer added, such as a user with a password, goes or stays as a whole.
  const isNewEntry = isFreeForm && declared === undefined && defaulted === undefined && difference.owners?.length !== 0;

  if (isNewEntry && (difference.owners?.length ?? 1) === 1) {
    yield difference;
  } else if (isMap(declared ?? {}) && isMap(live ?? {}) && !(isWhole && unlessEmpty(live as JsonMap))) {
    const [wanted, found] = [mapAt(declared, []), mapAt(live, [])];
    const names = unique([...Object.keys(wanted), ...Object.keys(found)]).sort();
    // In a chart's values, an empty map can declare something, such as a user, and `null` removes a default.
    const isOnlyOneSide = declared === undefined || live === undefined;
    if (names.length === 0 && isFreeForm && isOnlyOneSide && declared !== null) yield difference;
    for (const name of names) {
      const inner = {
        path: [...path, name],
        ownership: ownership?.key(name),
        isFreeForm: isFreeForm || (key === 'values' && path[0] === 'spec'),
        defaulted: valueAt(defaulted, [name]),
      };
      yield* compare(own(wanted, name), own(found, name), inner, wasApplied);
    }
  } else if (Array.isArray(declared) && Array.isArray(live) && ownership?.isDivided) {
    const keys = ownership.itemKeys;
    const unmatched = new Set(declared);
    for (const [index, item] of live.entries()) {
      // The server may have filled in one of the keys, as it does a port's protocol.
      const isSame = (each: unknown) =>
        keys.length === 0
          ? each === item
          : keys.every((name) => [undefined, item[name]].includes(valueAt(each, [name])));
      const match = [...unmatched].find(isSame);
      unmatched.delete(match);
      const inner = { path: [...path, index], ownership: ownership.item(item), isFreeForm };
      if (match !== undefined) yield* compare(match, item, inner, wasApplied);
      else yield { path: inner.path, live: item, owners: inner.ownership.managers };
    }
    for (const item of unmatched) yield { path: [...path, declared.indexOf(item)], declared: item, owners: [] };
  } else if (declared === undefined || !covers(declared, live, key, isFreeForm)) {
    yield difference;
  } else if (wasApplied && isWhole && !ownership.managers.some(isFlux) && typeof live === 'object') {
    // Someone added to a value that the server replaces as a whole.
    if (!ownership.managers.every(isController) && !covers(declared, live, key, true)) yield difference;
  }
}

/** Whether a value holds all that was declared. Unless it must be exact, the server may add defaults and drop empty values. */
function covers(declared: unknown, live: unknown, key: string, isExact = false): boolean {
  if (sameMeaning(declared, live, key) || isHidden(declared, live)) return true;
  if (declared === null) return !isExact || live === undefined;
  if (live === undefined) return !isExact && (!declared || (typeof declared === 'object' && !unlessEmpty(declared)));
  if (Array.isArray(declared) && Array.isArray(live))
    return declared.length === live.length && declared.every((item, at) => covers(item, live[at], key, isExact));
  if (!isMap(declared) || !isMap(live)) return false;
  const names = Object.keys(isExact ? { ...declared, ...live } : declared);
  return names.every((name) => covers(own(declared, name), own(live, name), name, isExact));
}

function isHidden(declared: unknown, live: unknown): boolean {
  return typeof declared === 'string' && live !== undefined && isCiphertext(declared);
}
