import { BUILT_IN_VERSIONS, builtInEffects, DEFAULT_VERSION, findBuiltInCatalog } from './built-in';
import { KindEffects } from './effects';
import { ApplicationKind, CatalogData } from './types';
import { own } from '../core/json';

/** The effects that were found in a kind's own chart. A built-in release's are read on first use. */
export function effectsOf(kind: ApplicationKind, { version }: CatalogData): KindEffects | undefined {
  if (kind.effects) return kind.effects;
  const isBuiltIn = own(findBuiltInCatalog(version)?.kinds, kind.kind) === kind;
  return isBuiltIn ? own(builtInEffects(version), kind.kind) : undefined;
}

/**
 * For a kind without effects of its own: the harmful changes of the built-in kind of that name. Its chart is likely
 * a relative of that one's, which is reason enough to warn, and not enough to call a field harmless.
 */
export function borrowedEffects(kind: string, catalog?: CatalogData): KindEffects | undefined {
  const effects = [catalog?.version ?? DEFAULT_VERSION, DEFAULT_VERSION]
    .map((version) => own(builtInEffects(version), kind))
    .find(Boolean);
  return effects && { ...effects, harmless: [], unescaped: [], workloads: undefined };
}

/** The effects of a kind's chart, if a built-in release has that very chart. */
export function effectsOfKnownChart(kind: string, fingerprint: string): KindEffects | undefined {
  return BUILT_IN_VERSIONS.map((version) => own(builtInEffects(version), kind)).find(
    (effects) => effects?.chartFingerprint === fingerprint,
  );
}
