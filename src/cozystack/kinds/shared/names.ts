import { isFilledInLater } from '../../../core/ciphertext';
import { DerivedName } from '../../kind-description';
import { JsonMap, listAt, mapAt, Path, valueAt } from '../../../core/json';
import { isDnsSubdomain } from '../../../core/names';

// Building blocks for `derivedNames`.

/** An entry of a map by its key, or of a list by its name. */
interface Entry {
  readonly path: Path;
  readonly key: string;
}

/** The entries of a top-level map or list. */
export function entries(values: JsonMap, key: string): Entry[] {
  return [
    ...Object.keys(mapAt(values, [key])).map((name) => ({ path: [key, name], key: name })),
    ...listAt(values, [key]).flatMap((item, index) => {
      const name = valueAt(item, ['name']);
      return typeof name === 'string' ? [{ path: [key, index, 'name'], key: name }] : [];
    }),
  ];
}

/** The name that the chart builds from each entry. */
export function named(
  from: readonly Entry[],
  nameOf: (key: string) => string,
  form: DerivedName['form'] = 'object',
): DerivedName[] {
  return from.filter(({ key }) => !isFilledInLater(key)).map(({ path, key }) => ({ path, name: nameOf(key), form }));
}

/** The keys of a Secret that holds each user's password under the user's name. */
export function userKeys(values: JsonMap): DerivedName[][] {
  return [named(entries(values, 'users'), (user) => user, 'Secret key')];
}

/** A Secret for each user. */
export function userSecrets(values: JsonMap, release: string): DerivedName[][] {
  return [named(entries(values, 'users'), (user) => `${release}-user-${user}`)];
}

/** The users that the database or virtual host at a path gives a role. */
export function roleHolders(values: JsonMap, place: Path): Entry[] {
  return ['admin', 'readonly'].flatMap((role) => {
    const at = [...place, 'roles', role];
    return listAt(values, at).map((user, index) => ({ path: [...at, index], key: String(user) }));
  });
}

/** An object for each user, for each database or virtual host, and for each user that one of those gives a role. */
export function usersAndGrants(
  values: JsonMap,
  key: string,
  release: string,
  respell: (name: string) => string,
): DerivedName[][] {
  const nameOf = (name: string) => `${release}-${respell(name)}`;
  const places = entries(values, key);
  const grants = places.flatMap((place) => {
    const holders = roleHolders(values, place.path);
    // An invalid name of a database or virtual host is reported once, and not again for each of its users.
    return isDnsSubdomain(nameOf(place.key)) ? named(holders, (user) => `${nameOf(place.key)}-${respell(user)}`) : [];
  });
  return [named(entries(values, 'users'), nameOf), named(places, nameOf), grants];
}

/** For a chart that installs the application itself through a second HelmRelease, `RELEASE-system`. */
export function systemRelease(): string[] {
  return ['system'];
}
