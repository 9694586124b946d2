import { CATALOG_FORMAT_VERSION } from '../../src/catalog/types';
import { EXPLORE_FORMAT_VERSION, FINDINGS_FORMAT_VERSION } from '../../src/cli/report';
import { RECORD_FORMAT_VERSION } from '../../src/core/output-folder';
import { Schema } from '../../src/core/schema';
import { FLEET_TYPE } from '../../src/fleet/fleet-file';
import { LOCK_FORMAT_VERSION } from '../../src/fleet/lock/lock-file';
import { FLEET_SCHEMA } from '../../src/fleet/schema';
import { SEALS_FORMAT_VERSION } from '../../src/fleet/secrets/seal';
import { IMAGES_FORMAT_VERSION } from '../../src/render/images';
import { INDEX_FORMAT_VERSION } from '../../src/render/output';
import { REVIEW_FORMAT_VERSION } from '../../src/review/formats/json';
import { USAGE_FORMAT_VERSION } from '../../src/review/usage/format';
import { RISK_KINDS } from '../../src/cozystack/hazard';

/** The files that users store, and the JSON that scripts read. */
const FORMATS = {
  catalog: CATALOG_FORMAT_VERSION,
  'output record': RECORD_FORMAT_VERSION,
  lockfile: LOCK_FORMAT_VERSION,
  'secret digests': SEALS_FORMAT_VERSION,
  'render index': INDEX_FORMAT_VERSION,
  'JSON of check': FINDINGS_FORMAT_VERSION,
  'JSON of diff': REVIEW_FORMAT_VERSION,
  'JSON of images': IMAGES_FORMAT_VERSION,
  'JSON of usage': USAGE_FORMAT_VERSION,
  'JSON of list and why': EXPLORE_FORMAT_VERSION,
};

/** A version's line stays when the next one comes: every earlier file must still open. */
export function formatLines(): string[] {
  return [
    ...Object.entries(FORMATS).flatMap(([name, latest]) =>
      Array.from({ length: latest }, (_, index) => `format ${name}: ${index + 1}`),
    ),
    `format fleet: ${FLEET_TYPE.apiVersion}`,
    ...keyLines(FLEET_SCHEMA, 'fleet'),
    ...RISK_KINDS.map((kind) => `destructive change ${kind}`),
  ];
}

function keyLines(schema: Schema | undefined, at: string): string[] {
  if (!schema) return [];
  return [
    ...Object.entries(schema.properties ?? {}).flatMap(([key, inner]) => [
      `key ${at}.${key}`,
      ...keyLines(inner, `${at}.${key}`),
    ]),
    ...(schema.enum ?? []).map((choice) => `choice ${at}: ${JSON.stringify(choice)}`),
    ...keyLines(schema.entries, `${at}.*`),
    ...keyLines(schema.items, `${at}[]`),
  ];
}
