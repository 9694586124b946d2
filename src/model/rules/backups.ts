import { replacementOfKind } from './retired';
import { cronFault } from '../../core/cron';
import { Fault, Finding, findingsOf } from '../../core/diagnostic';
import { listAt, mapAt, own, valueAt } from '../../core/json';
import { APPLICATION_GROUP } from '../../core/kinds';
import { describe, identity, idOf, isType, Manifest } from '../../core/manifest';
import { show } from '../../core/sensitive';
import { nearest } from '../../core/suggest';
import { BACKUP_CLASS, BACKUP_PLAN } from '../../cozystack/backups';
import { Cluster } from '../../cozystack/cluster';
import { DeclaredApplications, likelyApplication } from '../../cozystack/declared-applications';
import { isTenantNamespace } from '../../cozystack/tenants';
import { describeKind } from '../../cozystack/describe-kind';

/** Every Plan would really back something up. One that does not fails quietly, until the day it is needed. */
export function* backupRules(cluster: Cluster): Iterable<Finding> {
  const plans = cluster.declared.filter((each) => isType(each, BACKUP_PLAN) && !cluster.malformed.has(idOf(each)));
  if (plans.length === 0) return;
  const declared = new DeclaredApplications([], cluster);
  for (const plan of plans) yield* findingsOf(plan, [...ownFaults(plan), ...targetFaults(plan, declared)]);
}

function* ownFaults(plan: Manifest): Iterable<Fault> {
  const subject = describe(plan);
  if (!isTenantNamespace(plan.metadata.namespace)) {
    const message = `${subject} is outside every tenant's namespace`;
    yield {
      code: 'not-a-tenant-namespace',
      path: ['metadata'],
      message,
      next: 'Put the Plan in the namespace of the application that it backs up.',
    };
  }
  const cron = valueAt(plan, ['spec', 'schedule', 'cron']);
  const next = cronFault(String(cron ?? ''));
  if (next) {
    const message = `${subject}: spec.schedule.cron is ${show(cron)}`;
    yield { code: 'invalid-value', path: ['spec', 'schedule', 'cron'], message, next };
  }
}

function* targetFaults(plan: Manifest, declared: DeclaredApplications): Iterable<Fault> {
  const { cluster } = declared;
  const path = ['spec', 'applicationRef'];
  const { apiGroup, kind, name } = mapAt(plan, path) as Record<string, string>;
  if (apiGroup && apiGroup !== APPLICATION_GROUP) return;
  const subject = `${describe(plan)} backs up the ${kind} ${name}`;
  const className = String(valueAt(plan, ['spec', 'backupClassName']));
  const covered = kindsBackedUpBy(className, cluster);
  const misspelt = cluster.kinds.has(kind) ? undefined : nearest(kind, cluster.kinds.keys());
  if (covered ? !covered.includes(kind) : replacementOfKind(kind)) {
    const choices = covered && `The class has strategies for ${covered.join(', ')}. Name another BackupClass.`;
    yield {
      code: 'no-backup-strategy',
      path: [...path, 'kind'],
      message: `${subject}, and the BackupClass ${className} has no strategy for that kind`,
      next: replacementOfKind(kind) ?? (misspelt ? `Did you mean ${misspelt}?` : String(choices)),
    };
    return;
  }

  const neighbours = declared.named(kind, plan.metadata.namespace ?? '');
  const target = neighbours.get(name);
  const guess = target ? undefined : likelyApplication(name, kind, neighbours, cluster);
  if (guess) {
    const message = `${subject}, which is not declared`;
    yield { code: 'doubtful-reference', path: [...path, 'name'], message, next: `Did you mean ${guess}?` };
  }
  const obstacle = target && describeKind(kind).backupObstacle?.(target.values, className);
  if (obstacle)
    yield { code: 'no-backup-strategy', path, message: `${subject}, ${obstacle.problem}`, next: obstacle.next };
}

function kindsBackedUpBy(className: string, { objects, catalog }: Cluster): readonly string[] | undefined {
  const declared = objects.get(idOf(identity(BACKUP_CLASS, className)));
  if (!declared) return own(catalog.stock?.backupClasses, className);
  return listAt(declared, ['spec', 'strategies']).map((each) => String(valueAt(each, ['application', 'kind'])));
}
