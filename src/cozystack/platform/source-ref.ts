import { CatalogData } from '../../catalog/types';
import { compact, JsonMap, mapAt, unlessEmpty } from '../../core/json';
import { didYouMean } from '../../core/suggest';
import { flagValue } from '../release-settings';

// Mirrors cmd/cozystack-operator/main.go.
const REF_KEYS = {
  OCIRepository: ['digest', 'semver', 'semverFilter', 'tag'],
  GitRepository: ['branch', 'tag', 'semver', 'name', 'commit'],
};

/** The Flux source that holds Cozystack's charts. */
export interface PackagesSource {
  readonly kind: string;
  readonly spec: JsonMap;
}

/** The kind of source that the operator makes for a URL. */
export function sourceKindOf(url: string): keyof typeof REF_KEYS | undefined {
  return url.startsWith('oci://') ? 'OCIRepository' : /^(?:https?|ssh):\/\//.test(url) ? 'GitRepository' : undefined;
}

/** Reads a list of `key=value`, and says what the operator would refuse in it. */
export function parseSourceRef(
  text: string,
  kind: keyof typeof REF_KEYS,
): { ref: Record<string, string>; objections: string[] } {
  const ref: Record<string, string> = {};
  const objections: string[] = [];
  for (const item of text.split(',').flatMap((each) => each.trim() || [])) {
    const [key, value] = [item.split('=', 1)[0].trim(), item.replace(/^[^=]*=?/, '').trim()];
    if (key === '' || value === '') objections.push(`Write ${JSON.stringify(item)} as key=value.`);
    else if (REF_KEYS[kind].includes(key)) ref[key] = value;
    else
      objections.push(
        `A ref of ${kind === 'OCIRepository' ? 'an OCI' : 'a Git'} source has no ${key}. ${didYouMean(key, REF_KEYS[kind])}`,
      );
  }
  if (ref.digest && !ref.digest.startsWith('sha256:')) objections.push('A digest begins with sha256:.');
  if (ref.commit && !/^[0-9a-f]{7,}$/i.test(ref.commit)) objections.push('A commit is 7 or more hex digits.');
  return { ref, objections };
}

/** The source that the operator creates from its three settings. */
export function operatorSource(url: string, refText = '', secret = ''): PackagesSource {
  const kind = sourceKindOf(url) ?? 'OCIRepository';
  const ref = unlessEmpty(parseSourceRef(refText, kind).ref);
  return { kind, spec: compact({ url, interval: '5m0s', ref, secretRef: secret ? { name: secret } : undefined }) };
}

/** The source of an operator that runs with these arguments, or of the release's own where there are none. */
export function sourceFromArguments(args: readonly unknown[], catalog: CatalogData): PackagesSource {
  const url = flagValue(args, '--platform-source-url');
  if (url !== undefined) {
    return operatorSource(url, flagValue(args, '--platform-source-ref'), flagValue(args, '--platform-source-secret'));
  }
  const defaults = mapAt(catalog.installer.defaults, ['cozystackOperator']);
  return operatorSource(String(defaults.platformSourceUrl), String(defaults.platformSourceRef));
}
