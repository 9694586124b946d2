import { DefinitionAnnotations } from '../../catalog/application-kind';
import { groupBy } from '../../core/collections';
import { Finding } from '../../core/diagnostic';
import { valueAt } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { describe, idOf, isType, Manifest } from '../../core/manifest';
import { show } from '../../core/sensitive';
import { Cluster } from '../../cozystack/cluster';

const TIMEOUT = { pattern: /^(?:\d+(?:\.\d+)?(?:ms|s|m|h))*$/, expected: 'a duration in ms, s, m or h, such as 15m' };

/** Mirrors pkg/config/config.go. */
const ANNOTATION_FORMS = {
  [DefinitionAnnotations.installTimeout]: TIMEOUT,
  [DefinitionAnnotations.upgradeTimeout]: TIMEOUT,
  [DefinitionAnnotations.disableWait]: { pattern: /^\s*(?:true|false)?\s*$/i, expected: 'true or false' },
};

/** Cozystack's API will start with the declared ApplicationDefinitions. */
export function definitionRules({ declared, malformed }: Cluster): Iterable<Finding> {
  return definitionFindings(
    declared.filter((each) => isType(each, Kinds.ApplicationDefinition) && !malformed.has(idOf(each))),
  );
}

/** What is wrong with well-formed definitions. */
export function* definitionFindings(definitions: readonly Manifest[]): Iterable<Finding> {
  for (const object of definitions) {
    for (const [key, { pattern, expected }] of Object.entries(ANNOTATION_FORMS)) {
      const value = object.metadata.annotations?.[key];
      if (value === undefined || pattern.test(value)) continue;
      yield {
        code: 'invalid-value',
        object,
        path: ['metadata', 'annotations', key],
        message: `${describe(object)}: ${key} is ${show(value)}, which would stop Cozystack's API server from starting, for every kind`,
        next: `It must be ${expected}.`,
      };
    }
  }
  const path = ['spec', 'application', 'kind'];
  for (const [kind, [first, ...rivals]] of groupBy(definitions, (each) => valueAt(each, path))) {
    if (!/^[A-Za-z][A-Za-z0-9]*$/.test(String(kind))) {
      const message = `${describe(first)} declares the kind ${show(kind)}`;
      yield { code: 'invalid-name', object: first, path, message, next: 'Use a letter, then letters and digits.' };
    }
    for (const object of rivals) {
      const message = `${describe(first)} and ${describe(object)} both declare the kind ${kind}`;
      yield {
        code: 'duplicate-kind',
        object,
        path,
        message,
        next: 'Remove one of the two ApplicationDefinitions, or change its kind.',
      };
    }
  }
}
