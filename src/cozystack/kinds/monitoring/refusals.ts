import { customOidc } from '../shared/oidc';
import { exclusive, required, shaped } from '../shared/refusals';
import { isSet } from '../shared/values';
import { Refusal } from '../../kind-description';
import { JsonMap, listAt, valueAt } from '../../../core/json';
import { Schema, schemaAt } from '../../../core/schema';

/** The values on which the templates of the Monitoring chart fail. */
export function* refusals(values: JsonMap, { schema }: { schema: Schema }): Iterable<Refusal> {
  // Older charts accept an empty list. The release that added this guard also added oidc, which the schema shows.
  if (schemaAt(schema, ['oidc']) && !isSet(values, 'logsStorages'))
    yield [['logsStorages'], 'has no logsStorages', 'List at least one log storage, or leave the key out.'];
  if (valueAt(values, ['alerta', 'storage']) === '') yield* required(values, ['alerta.storage']);
  yield* customOidc(values);
  yield* exclusive(values, 'oidc.users', 'oidc.customConfig.secretRef.name');
  for (const index of listAt(values, ['oidc', 'users']).keys())
    yield* shaped(values, ['oidc', 'users', index, 'email'], /^[\w.%+-]+@[a-z\d.-]+\.[a-z]{2,}$/i, 'an email address');
}
