import type { CelEnv, CelResult } from '@bufbuild/cel';
import { isMap } from '../../core/json';

type Cel = typeof import('@bufbuild/cel');
type Program = (variables: Record<string, unknown>) => CelResult;

let loaded: { cel: Cel; environment: CelEnv } | undefined;
const programs = new Map<string, Program | undefined>();

/**
 * The value of a CEL expression. Undefined means that it cannot be judged here: Kubernetes adds functions and syntax to
 * CEL, such as `quantity()` and `.?`, and an error may come from their absence.
 */
export function evaluate(expression: unknown, variables: Record<string, unknown>): unknown {
  const { cel, environment } = (loaded ??= load());
  const text = String(expression);
  try {
    if (!programs.has(text)) programs.set(text, undefined).set(text, cel.plan(environment, cel.parse(text)) as Program);
    const result = programs.get(text)?.(variables);
    return cel.isCelError(result) ? undefined : result;
  } catch {
    return undefined;
  }
}

/** JSON as CEL sees an object without a schema: a whole number is an `int`. */
export function untyped(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(untyped);
  if (isMap(value)) return new Map(Object.entries(value).map(([key, inner]) => [key, untyped(inner)]));
  return Number.isInteger(value) ? BigInt(value as number) : value;
}

function load() {
  /* eslint-disable @typescript-eslint/no-require-imports -- the library is large, and only a rule or a policy needs it */
  const cel = require('@bufbuild/cel') as Cel;
  const { strings } = require('@bufbuild/cel/ext') as typeof import('@bufbuild/cel/ext');
  /* eslint-enable @typescript-eslint/no-require-imports */
  const { STRING, BOOL } = cel.CelScalar;
  // The library has `text.matches(pattern)` alone, and CEL also allows `matches(text, pattern)`.
  const matches = cel.celFunc('matches', [STRING, STRING], BOOL, (text, pattern) => {
    const result = evaluate('text.matches(pattern)', { text, pattern });
    if (typeof result !== 'boolean') throw new Error('the pattern cannot be read');
    return result;
  });
  return { cel, environment: cel.celEnv({ funcs: [...strings, matches] }) };
}
