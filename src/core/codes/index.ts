import { APPLICATION_CODES } from './applications';
import { INPUT_CODES } from './input';
import { PACKAGE_CODES } from './packages';
import { PLATFORM_CODES } from './platform';
import { CATALOGS_CODES } from './catalogs';
import { REVIEW_CODES } from './review';
import { EXPLORE_CODES } from './explore';
import { RENDER_CODES } from './render';
import { COMPONENTS_CODES } from './components';
import { CLUSTER_CODES } from './cluster';
import { GUEST_CODES } from './guests';
import { FLEET_CODES } from './fleet';

export type { CodeDefinition, Severity } from './definition';

/** Every diagnostic code, under the heading that it has on the reference page. */
export const CODE_GROUPS = {
  'Files, objects and stages': INPUT_CODES,
  Platform: PLATFORM_CODES,
  Packages: PACKAGE_CODES,
  'Tenants and applications': APPLICATION_CODES,
  'Guest clusters': GUEST_CODES,
  'Catalogs and typed applications': CATALOGS_CODES,
  Review: REVIEW_CODES,
  'Editing and new projects': EXPLORE_CODES,
  Rendering: RENDER_CODES,
  'Charts, components, lock and mirror': COMPONENTS_CODES,
  'Bootstrap and adoption': CLUSTER_CODES,
  Fleets: FLEET_CODES,
};

/** Every diagnostic code. Codes are public API: one is never renamed or reused. */
export const CODES = {
  ...INPUT_CODES,
  ...PLATFORM_CODES,
  ...PACKAGE_CODES,
  ...APPLICATION_CODES,
  ...GUEST_CODES,
  ...CATALOGS_CODES,
  ...REVIEW_CODES,
  ...EXPLORE_CODES,
  ...RENDER_CODES,
  ...COMPONENTS_CODES,
  ...CLUSTER_CODES,
  ...FLEET_CODES,
};

/** A diagnostic code. */
export type Code = keyof typeof CODES;

/** The code of a house rule. It has a dot, which none of ours has. */
export type HouseCode = `${string}.${string}`;

/** Whether a code is a house rule's. It must fit in the key of a waiver's annotation. */
export function isHouseCode(code: string): code is HouseCode {
  return code.length <= 63 && /^[a-z\d]+(?:-[a-z\d]+)*(?:\.[a-z\d]+(?:-[a-z\d]+)*)+$/i.test(code);
}
