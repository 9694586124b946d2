import { applicationRules } from './applications';
import { decryptionRules } from './decryption';
import { fluxRules } from './flux';
import { guestRules } from './guests';
import { installerRules } from '../../cozystack/platform/rules/installer';
import { objectRules } from './objects';
import { ownershipRules } from './ownership';
import { packageSourceRules } from './package-sources';
import { packageRules } from './packages';
import { platformRules } from '../../cozystack/platform/rules/cluster';
import { installerChartRules, platformChartRules } from '../../cozystack/platform/rules/rendered-charts';
import { overriddenVariants, platformValueRules } from '../../cozystack/platform/rules/values';
import { quotaRules } from './quotas';
import { referencesAsText } from './references-as-text';
import { refusedObjectRules } from './refused-objects';
import { tenantRoleRules } from './tenant-role';
import { platformReferenceRules } from './platform-references';
import { servedKindRules } from './served-kinds';
import { tenantRules } from './tenants';
import { Finding } from '../../core/diagnostic';
import { Cluster } from '../../cozystack/cluster';
import { PlatformPlan } from '../../cozystack/platform/plan';

const RULES: readonly ((cluster: Cluster) => Iterable<Finding>)[] = [
  objectRules,
  referencesAsText,
  servedKindRules,
  refusedObjectRules,
  platformReferenceRules,
  ownershipRules,
  fluxRules,
  decryptionRules,
  packageSourceRules,
  packageRules,
  platformRules,
  applicationRules,
  tenantRules,
  quotaRules,
  tenantRoleRules,
  guestRules,
];

/** Runs every rule that can be judged from manifests. */
export function checkCluster(cluster: Cluster): Finding[] {
  return [...cluster.shapeFindings, ...RULES.flatMap((rule) => [...rule(cluster)])];
}

/** Runs the rules about a platform's settings that its manifests no longer show. */
export function checkPlan(plan: PlatformPlan): Finding[] {
  // In managed mode the values are in the platform Package, where `checkCluster` reads them.
  const ofValues =
    plan.mode === 'expanded'
      ? [
          ...platformValueRules(plan.settings, plan.packages),
          ...overriddenVariants(plan),
          ...platformChartRules(plan.settings, plan.mode, plan.source),
        ]
      : [];
  return [
    ...plan.settings.findings,
    ...plan.installer.findings,
    ...ofValues,
    ...installerRules(plan),
    ...installerChartRules(plan),
  ];
}
