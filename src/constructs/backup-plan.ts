import { Construct } from 'constructs';
import { Application } from './application';
import { resolveLazy } from './private/layers';
import { misuse, requirePlain, specProps } from './private/props';
import { RemovalPolicy, Resource, ResourceProps } from './resource';
import { Tenant } from './tenant';
import { APPLICATION_GROUP } from '../core/kinds';
import { identity, Identity, manifest, Manifest } from '../core/manifest';
import { overlay } from '../core/merge';
import { BACKUP_PLAN, DEFAULT_BACKUP_CLASS } from '../cozystack/backups';

/** An application that is declared elsewhere. */
export interface ApplicationReference {
  /** Its kind, such as `Postgres`. */
  readonly kind: string;

  /** Its name, without the prefix of its release. */
  readonly name: string;

  /**
   * Keeps other constructs with a kind and a name from passing for this.
   * @internal
   */
  readonly _manifest?: never;
}

/** When backups are taken. */
export interface BackupSchedule {
  /** Five cron fields such as `0 3 * * *`, or a word such as `@daily`. `CRON_TZ=Europe/Rome` before it sets the zone. */
  readonly cron: string;
}

/** Properties of a `BackupPlan`. */
export interface BackupPlanProps extends ResourceProps {
  /** The application to back up. */
  readonly applicationRef: Application | ApplicationReference;

  /** When backups are taken. */
  readonly schedule: BackupSchedule;

  /**
   * The BackupClass, which says how each kind is backed up and where to.
   * @default 'cozy-default'
   */
  readonly backupClassName?: string;

  /**
   * The tenant that it lives in, or that tenant's namespace.
   * @default - the application's, or else the nearest tenant around this construct, or else the chart's namespace
   */
  readonly tenant?: Tenant | string;

  /**
   * Further fields of `spec`, laid over the others.
   * @default - none
   */
  readonly values?: Record<string, any>;
}

/** A `Plan` of `backups.cozystack.io`: it backs one application up on a schedule. */
export class BackupPlan extends Resource {
  /** The tenant's namespace, in which it lives. */
  public readonly namespace: string;

  constructor(
    scope: Construct,
    id: string,
    private readonly props: BackupPlanProps,
  ) {
    super(scope, id, { ...props, removalPolicy: props.removalPolicy ?? RemovalPolicy.RETAIN });
    requirePlain(this, props, 'tenant');
    const application = props.applicationRef instanceof Application ? props.applicationRef : undefined;
    const tenant = Tenant._around(this, props.tenant ?? application?.namespace);
    this.namespace = typeof tenant === 'string' ? tenant : tenant.namespace;
    if (application && application.namespace !== this.namespace) {
      throw misuse(this, {
        code: 'wrong-reference',
        message: `the plan ${this.name} is in ${this.namespace}, and its application in ${application.namespace}`,
        next: "Leave the plan's tenant out.",
      });
    }
    this._declare();
  }

  /** @internal */
  protected _identity(): Identity {
    return identity(BACKUP_PLAN, this.name, this.namespace || undefined);
  }

  /** @internal */
  protected _manifest(): Manifest {
    const props = resolveLazy(this.props);
    const { applicationRef, backupClassName = DEFAULT_BACKUP_CLASS, values } = props;
    const derived = {
      applicationRef: { apiGroup: APPLICATION_GROUP, kind: applicationRef?.kind, name: applicationRef?.name },
      backupClassName,
    };
    const spec = overlay(specProps(props, 'applicationRef', 'tenant'), derived, values);
    return manifest(BACKUP_PLAN, this._metadata(this.namespace || undefined), { spec });
  }
}
