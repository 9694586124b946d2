/** What the API server does with a custom resource on its creation. Mirrors pkg/apiserver/schema of apiextensions-apiserver. */
import { evaluate, untyped } from '../../model/admission/cel';
import { Objection, Verdict } from '../../model/admission/verdict';
import { memoize } from '../../core/collections';
import { compact, formatPath, isMap, JsonMap, listAt, mapAt, mapValues, own, Path, valueAt } from '../../core/json';
import { Manifest } from '../../core/manifest';
import { schemaFromOpenApi } from '../../core/schema';
import { checkSchema } from '../../core/schema-check';

/** What is known of how an object reaches the API server. */
export interface Submission {
  /** Server-side apply refuses a field that the schema lacks, and a `null` with no default. Otherwise the server drops both. */
  readonly isServerSide: boolean;
  /** Whether a webhook may add fields before the object is validated. */
  readonly isMutated: boolean;
  /** Counts a `null` as a missing field, as a server does that reads the object into Go types. */
  readonly nullIsAbsent?: boolean;
}

const CEL_KEYWORDS =
  /^(?:true|false|null|in|as|break|const|continue|else|for|function|if|import|let|loop|package|namespace|return|var|void|while)$/;
const CEL_ESCAPES: Record<string, string> = {
  __: '__underscores__',
  '.': '__dot__',
  '-': '__dash__',
  '/': '__slash__',
};

const shapeOf = memoize((schema: JsonMap) => schemaFromOpenApi(schema));

/** Checks an object against its CRD: the version, then with defaults filled in the schema, and then the CEL rules. */
export function checkCustomResource(object: Manifest, definition: Manifest, submission: Submission): Verdict {
  const served = listAt(definition.spec, ['versions']).filter((each) => valueAt(each, ['served']) !== false);
  const version = served.find((each) => object.apiVersion.endsWith(`/${valueAt(each, ['name'])}`));
  if (!version) {
    const next = `Use ${served.map((each) => valueAt(each, ['name'])).join(' or ')}.`;
    return { objections: [{ path: ['apiVersion'], problem: `its CRD does not serve ${object.apiVersion}`, next }] };
  }
  const schema = valueAt(version, ['schema', 'openAPIV3Schema']);
  if (!isMap(schema)) return { objections: [] };
  const ignoresStatus = valueAt(version, ['subresources', 'status']) !== undefined;
  return checkAgainstSchema(ignoresStatus ? { ...object, status: undefined } : object, schema, submission);
}

/** Checks an object against the OpenAPI schema of its version. */
export function checkAgainstSchema(object: Manifest, schema: JsonMap, submission: Submission): Verdict {
  const { apiVersion, kind, metadata, ...rest } = object;
  // What a webhook returns is read anew, and that drops a `null`.
  const keepsNull = submission.isServerSide && !submission.isMutated && !submission.nullIsAbsent;
  const body = withDefaults(compact(rest), schema, keepsNull) as JsonMap;
  const isEnvelope = (path: Path = []) =>
    path.length === 1 && ['apiVersion', 'kind', 'metadata'].includes(String(path[0]));

  const objections = checkSchema(body, shapeOf(schema), { subject: 'it' })
    .faults.filter(({ path }) => !isEnvelope(path))
    .map(({ code, path = [], message, next }): Objection => {
      const isDoubt =
        code === 'unknown-key' ? !submission.isServerSide : code === 'missing-value' && submission.isMutated;
      return { code, path, problem: message.replace(/^it: /, ''), next, isDoubt };
    });
  // The server too runs no rule on an object of the wrong shape.
  if (objections.some(({ isDoubt }) => !isDoubt)) return { objections };

  let unjudged = 0;
  const root = { apiVersion, kind, metadata: { name: metadata.name }, ...body };
  for (const { value, schema: inner, path } of fieldsOf(root, schema, [])) {
    objections.push(...structureObjections(value, inner, path));
    for (const rule of listAt(inner, ['x-kubernetes-validations']).filter(isMap)) {
      // A rule on a transition is not run on a new object.
      if (/\boldSelf\b/.test(String(rule.rule))) continue;
      const result = evaluate(rule.rule, { self: typed(value, inner) });
      if (typeof result !== 'boolean') unjudged++;
      else if (!result) objections.push(ruleObjection(rule, path, submission));
    }
  }
  return { objections, unjudged };
}

function ruleObjection({ rule, message }: JsonMap, path: Path, { isMutated }: Submission): Objection {
  const problem = `${formatPath(path) || 'it'} breaks a rule of its CRD: ${String(message ?? rule)
    .replace(/\s+/g, ' ')
    .trim()}`;
  return {
    path,
    problem: problem.replace(/\.$/, ''),
    next: 'Change the object so that it meets the rule.',
    isDoubt: isMutated,
  };
}

function schemaUnder(schema: JsonMap, key: string): JsonMap | undefined {
  const inner = own(mapAt(schema, ['properties']), key) ?? schema.additionalProperties;
  return isMap(inner) ? inner : undefined;
}

/** A field that is absent, or a `null` that the schema does not allow, gets its default. */
function withDefaults(value: unknown, schema: JsonMap | undefined, keepsNull: boolean): unknown {
  if (!schema) return value;
  if (Array.isArray(value)) return value.map((item) => withDefaults(item, mapAt(schema, ['items']), keepsNull));
  if (!isMap(value)) return value;
  const defaults = Object.entries(mapAt(schema, ['properties'])).map(([key, inner]) => [
    key,
    valueAt(inner, ['default']),
  ]);
  const isKept = ([key, inner]: [string, unknown]) => {
    const field = schemaUnder(schema, key);
    return inner !== null || !field || field.nullable === true || (keepsNull && field.default === undefined);
  };
  const entries = [...defaults.filter(([, each]) => each !== undefined), ...Object.entries(value).filter(isKept)];
  return mapValues(Object.fromEntries(entries), (inner, key) =>
    withDefaults(inner, schemaUnder(schema, key), keepsNull),
  );
}

function* fieldsOf(
  value: unknown,
  schema: JsonMap | undefined,
  path: Path,
): Iterable<{ value: unknown; schema: JsonMap; path: Path }> {
  if (!schema || value === null) return;
  yield { value, schema, path };
  if (Array.isArray(value))
    for (const [index, item] of value.entries()) yield* fieldsOf(item, mapAt(schema, ['items']), [...path, index]);
  else if (isMap(value))
    for (const [key, inner] of Object.entries(value)) yield* fieldsOf(inner, schemaUnder(schema, key), [...path, key]);
}

/** What a CRD can demand beyond the types and limits that `checkSchema` knows. */
function structureObjections(value: unknown, schema: JsonMap, path: Path): Objection[] {
  const objection = (problem: string, next: string) => [{ path, problem: `${formatPath(path)} ${problem}`, next }];
  const listType = schema['x-kubernetes-list-type'];
  if (Array.isArray(value) && (listType === 'set' || listType === 'map')) {
    const keys = listAt(schema, ['x-kubernetes-list-map-keys']).map(String);
    const identities = value.map((item) =>
      JSON.stringify(listType === 'set' ? item : keys.map((key) => valueAt(item, [key]))),
    );
    if (new Set(identities).size < value.length)
      return objection(`has two items with the same ${keys.join(' and ') || 'value'}`, 'Make each item distinct.');
  }
  const bound = (name: 'minimum' | 'maximum', flag: string) => schema[flag] === true && value === schema[name];
  if (bound('minimum', 'exclusiveMinimum') || bound('maximum', 'exclusiveMaximum'))
    return objection(`is ${value}, which is an exclusive bound in its CRD`, 'Use a value inside the bounds.');
  const count = isMap(value) ? Object.keys(value).length : NaN;
  if (count < Number(schema.minProperties))
    return objection('has too few keys', `Set at least ${schema.minProperties} of its keys.`);
  return count > Number(schema.maxProperties)
    ? objection('has too many keys', `Set at most ${schema.maxProperties} of its keys.`)
    : [];
}

/** A value as a rule sees it: numbers by the schema's type, and fields under the names that CEL can spell. */
function typed(value: unknown, schema: JsonMap | undefined): unknown {
  if (Array.isArray(value)) return value.map((item) => typed(item, mapAt(schema, ['items'])));
  if (!isMap(value)) return schema?.type === 'number' ? value : untyped(value);
  const fields = Object.entries(value).flatMap(([key, inner]) => {
    const converted = typed(inner, schema && schemaUnder(schema, key));
    if (own(mapAt(schema, ['properties']), key) === undefined) return [[key, converted] as const];
    const escaped = CEL_KEYWORDS.test(key) ? `__${key}__` : key.replace(/__|[./-]/g, (token) => CEL_ESCAPES[token]);
    return inner === null ? [] : [[key, converted] as const, [escaped, converted] as const];
  });
  return new Map(fields);
}
