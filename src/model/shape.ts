import { isValuesOnly } from '../cozystack/applications';
import { kindFromDefinition } from '../catalog/application-kind';
import { CatalogData } from '../catalog/types';
import { memoize } from '../core/collections';
import { Fault, Finding, findingsOf, messageOf } from '../core/diagnostic';
import { own } from '../core/json';
import { Kinds } from '../core/kinds';
import { describe, isType, Manifest } from '../core/manifest';
import { Schema } from '../core/schema';
import { checkSchema } from '../core/schema-check';

const ENVELOPE = { apiVersion: {}, kind: {}, metadata: {}, status: {}, sops: {} };

const objectSchema = memoize((spec: Schema): Schema => ({
  type: 'object',
  properties: { ...ENVELOPE, spec },
  required: spec.required && ['spec'],
}));
const partialSchema = memoize((spec: Schema) => objectSchema({ ...spec, required: undefined }));

/**
 * Checks an object of Cozystack's or Flux's own kinds against its CRD.
 * `sound` is the object as the API server would store it, or absent where other rules cannot safely read it.
 */
export function checkShape(object: Manifest, catalog: CatalogData): { findings: Finding[]; sound?: Manifest } {
  const spec = own(catalog.schemas, `${object.apiVersion}/${object.kind}`);
  if (!spec) return { findings: [], sound: object };
  const schema = isValuesOnly(object) ? partialSchema(spec) : objectSchema(spec);
  const { faults, sound } = checkSchema(object, schema, { subject: describe(object), nullIsAbsent: true });
  if (faults.length === 0 && isType(object, Kinds.ApplicationDefinition)) faults.push(...definitionFaults(object));
  const readable = faults.every((fault) => fault.code === 'unknown-key');
  return { findings: findingsOf(object, faults), sound: readable ? (sound as Manifest) : undefined };
}

function definitionFaults(definition: Manifest): Fault[] {
  try {
    kindFromDefinition(definition);
    return [];
  } catch (error) {
    const message = `${describe(definition)}: openAPISchema is not JSON: ${messageOf(error)}`;
    const next = "Correct the JSON. Otherwise Cozystack's API could not serve the kind.";
    return [{ code: 'invalid-value', path: ['spec', 'application', 'openAPISchema'], message, next }];
  }
}
