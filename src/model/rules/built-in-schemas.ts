import { JsonMap } from '../../core/json';
import { isType, ObjectType } from '../../core/manifest';
import { STORAGE_CLASS } from '../../cozystack/platform-kinds';

const text = { type: 'string' };
const listOf = (items: JsonMap) => ({ type: 'array', items });
const mapOf = (properties: JsonMap, required?: string[]) => ({ type: 'object', properties, required });
const labelExpression = mapOf({ key: text, values: listOf(text) }, ['key', 'values']);

/** Mirrors staging/src/k8s.io/api/storage/v1/types.go and pkg/apis/storage/validation of Kubernetes. */
const STORAGE_CLASS_SCHEMA = mapOf(
  {
    allowVolumeExpansion: { type: 'boolean' },
    allowedTopologies: listOf(mapOf({ matchLabelExpressions: listOf(labelExpression) })),
    mountOptions: listOf(text),
    parameters: { type: 'object', additionalProperties: text },
    provisioner: { ...text, minLength: 1 },
    reclaimPolicy: { ...text, enum: ['Delete', 'Retain'] },
    volumeBindingMode: { ...text, enum: ['Immediate', 'WaitForFirstConsumer'] },
  },
  ['provisioner'],
);

/** The OpenAPI schema of one of Kubernetes' own kinds, where it is one that every platform needs. */
export function builtInSchema(type: ObjectType): JsonMap | undefined {
  return isType(type, STORAGE_CLASS) ? STORAGE_CLASS_SCHEMA : undefined;
}
