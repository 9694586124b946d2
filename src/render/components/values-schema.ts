import { unescape } from 'node:querystring';
import type * as Yaml from 'yaml';
import { unique } from '../../core/collections';
import { DiagnosticError, messageOf } from '../../core/diagnostic';
import { compact, isMap, JsonMap, listAt, mapAt, mapValues, own, unlessEmpty, valueAt } from '../../core/json';
import { Schema, schemaFromDefaults, schemaFromOpenApi } from '../../core/schema';
import { yamlLibrary } from '../../core/yaml-syntax';
import { ChartFiles, chartMetadata, yamlFileOf } from '../../tools/chart-archive';

const SCHEMA_FILE = 'values.schema.json';
const VALUES_FILE = 'values.yaml';
const FREE_FORM: Schema = { type: 'object', entries: {} };

/** By convention these go to Kubernetes as they are, so the keys in a chart's defaults are only examples. */
const PASSED_THROUGH =
  /(?:labels|annotations|selector|resources|securityContext|affinity|probe|strategy)$|^(?:env|config|global)$/i;
const COUNT_OR_SHARE = /^(?:minAvailable|maxUnavailable|maxSurge|targetPort|cpu|memory)$/;

/** The shape of a chart's values: by its schema where that speaks, and else by its default values and their comments. */
export function valuesSchema(files: ChartFiles): { schema: Schema; defaults: JsonMap } {
  const defaults = parsed(VALUES_FILE, () => yamlFileOf(files, VALUES_FILE));
  const comments = yamlLibrary().parseDocument(textOf(files, VALUES_FILE), { uniqueKeys: false }).contents;
  const subcharts = listAt(chartMetadata(files), ['dependencies']).map((each) =>
    String(valueAt(each, ['alias']) ?? valueAt(each, ['name'])),
  );
  const implied = impliedSchema(defaults, comments);
  const ofSubcharts = (subcharts.length > 0 ? [...subcharts, 'global'] : []).map((key) => [key, FREE_FORM]);
  const fallback: Schema = {
    type: 'object',
    properties: { ...implied.properties, ...Object.fromEntries(ofSubcharts) },
  };
  const root = parsed(SCHEMA_FILE, (): unknown => JSON.parse(textOf(files, SCHEMA_FILE) || '{}'));
  const declared = schemaFromOpenApi(flattened(root, root, []), true);
  return { schema: declared.properties ? filledIn(declared, fallback) : fallback, defaults };
}

function textOf(files: ChartFiles, name: string): string {
  return new TextDecoder().decode(files.get(name));
}

function parsed<T>(file: string, parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    const message = `the chart's ${file} cannot be read: ${messageOf(error)}`;
    throw new DiagnosticError({ code: 'invalid-chart', message, next: 'Correct the file: Helm refuses it too.' });
  }
}

function impliedSchema(value: unknown, node: unknown, key = ''): Schema {
  if (COUNT_OR_SHARE.test(key) && ['string', 'number'].includes(typeof value)) return { type: 'int-or-string' };
  if (!isMap(value) || !unlessEmpty(value)) return schemaFromDefaults(value);
  if (PASSED_THROUGH.test(key)) return FREE_FORM;
  const yaml = yamlLibrary();
  const pairs = yaml.isMap(node) ? node.items : [];
  const properties = mapValues(value, (inner, name) => {
    const index = pairs.findIndex((pair) => String(pair.key) === name);
    // The parser gives the comment above a map's first key to the map.
    const holder = [pairs[index]?.key, index === 0 ? node : undefined] as (Yaml.Node | undefined)[];
    const description = descriptionIn(holder[0]?.commentBefore ?? holder[1]?.commentBefore);
    return compact({ ...impliedSchema(inner, pairs[index]?.value, name), description });
  });
  return { type: 'object', properties };
}

/** The paragraph of a comment that touches its key, without the markers of helm-docs. */
function descriptionIn(comment: string | null | undefined): string | undefined {
  const lines = comment
    ?.split(/\n\r?\n/)
    .at(-1)
    ?.split('\n');
  return unlessEmpty(
    lines
      ?.map((line) => line.replace(/^#* ?(?:-- )?/, '').trimEnd())
      .join('\n')
      .trim(),
  );
}

/**
 * A JSON schema with its references followed and its `allOf` joined. A reference to another file or to itself, and a
 * choice between different types, allow anything here: Helm still checks the values against the whole schema.
 */
function flattened(source: unknown, root: unknown, inside: readonly string[]): JsonMap {
  if (!isMap(source)) return {};
  const { $ref, allOf: _allOf, anyOf, oneOf, ...rest } = source;
  const convert = (inner: unknown) => flattened(inner, root, inside);
  const isFollowed = typeof $ref === 'string' && $ref.startsWith('#/') && !inside.includes($ref);
  const choices = [anyOf ?? oneOf ?? []]
    .flat()
    .map(convert)
    .filter((choice) => choice.type !== 'null');
  const parts: JsonMap[] = [
    isFollowed ? flattened(valueAt(root, pointerPath($ref)), root, [...inside, $ref]) : {},
    ...listAt(source, ['allOf']).map(convert),
    choices.length === 1
      ? choices[0]
      : compact({ type: unlessEmpty(unique(choices.flatMap((choice) => choice.type))) }),
    compact({
      ...rest,
      enum: rest.const === undefined ? rest.enum : [rest.const],
      properties: isMap(rest.properties) ? mapValues(rest.properties, convert) : undefined,
      items: rest.items && convert(rest.items),
      additionalProperties: rest.patternProperties
        ? true
        : isMap(rest.additionalProperties)
          ? convert(rest.additionalProperties)
          : rest.additionalProperties,
    }),
  ];
  return compact({
    ...Object.assign({}, ...parts),
    properties: unlessEmpty(Object.assign({}, ...parts.map((part) => mapAt(part, ['properties'])))),
    required: unique(parts.flatMap((part) => listAt(part, ['required']))),
  });
}

function pointerPath(reference: string): string[] {
  const steps = reference.split('/').slice(1);
  return steps.map((step) => unescape(step).replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** Many schemas describe only some of a chart's values. The default values speak for the keys that they leave out. */
function filledIn(declared: Schema, implied: Schema | undefined): Schema {
  const description = declared.description ?? implied?.description;
  if (!declared.properties || !implied) return compact({ ...declared, description });
  const ownKeys = mapValues(declared.properties, (inner, key) => filledIn(inner, own(implied.properties, key)));
  return compact({ ...declared, description, properties: { ...implied.properties, ...ownKeys } });
}
