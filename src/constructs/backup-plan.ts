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

/** Refers to an application that is declared elsewhere, by kind and name. */
export interface ApplicationReference {
  /** The application's kind, such as `Postgres`. */
  readonly kind: string;

  /** The application's name: `orders`, not the HelmRelease's name `postgres-orders`. */
  readonly name: string;

  /**
   * Keeps other constructs with a kind and a name from passing for this.
   * @internal
   */
  readonly _manifest?: never;
}

/** When backups are taken. */
export interface BackupSchedule {
  /** A cron expression such as `0 3 * * *` or `@daily`. To set the time zone, write `CRON_TZ=Europe/Rome 0 3 * * *`. */
  readonly cron: string;
}

/** Properties of a `BackupPlan`. */
export interface BackupPlanProps extends ResourceProps {
  /** The application to back up. */
  readonly applicationRef: Application | ApplicationReference;

  /** When backups are taken. */
  readonly schedule: BackupSchedule;

  /**
   * The name of the BackupClass, which says how each application kind is backed up and where the backups go.
   * @default 'cozy-default'
   */
  readonly backupClassName?: string;

  /**
   * The tenant that the plan belongs to: a `Tenant`, or a namespace such as `tenant-shop`.
   * @default - the application's tenant, otherwise the nearest enclosing `Tenant` or the cdk8s chart's namespace
   */
  readonly tenant?: Tenant | string;

  /**
   * Raw fields of the Plan's `spec`. They override the other props.
   * @default - none
   */
  readonly values?: Record<string, any>;
}

/**
 * Backs up one application on a schedule. It is written as a `Plan` of `backups.cozystack.io`.
 * @see https://cozystack.io/docs/v1.6/applications/backup-and-recovery/
 */
export class BackupPlan extends Resource {
  /** The namespace that the plan lives in, such as `tenant-shop`. */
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
        next: "Leave out the plan's prop tenant, so that the plan takes its application's namespace.",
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
