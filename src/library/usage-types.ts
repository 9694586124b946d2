/** Whether what counts against a limit of a quota fits it. */
export enum QuotaVerdict {
  /** It fits. */
  FITS = 'fits',
  /** What is counted fits, but an operator adds more that no manifest shows. */
  UNKNOWN = 'unknown',
  /** It fits, but leaves no room for a Job or a disk import that an application needs. */
  TIGHT = 'tight',
  /** It does not fit. */
  OVER = 'over',
}

/** One limit of a tenant's ResourceQuota, with what counts against it. Amounts are in cores, bytes or pieces. */
export interface QuotaUsage {
  /** The name in the ResourceQuota, such as `requests.cpu`. */
  readonly resource: string;
  /** The key of the tenant's `resourceQuotas` that the limit comes from, such as `cpu`. */
  readonly key: string;
  /** The limit, after the allocation ratio. */
  readonly limit: number;
  /** What the tenant takes, together with the tenants below it that have no quota of their own. */
  readonly used: number;
  /** The sum of the child tenants' quotas. They count in full, whatever those tenants use. */
  readonly reserved: number;
  /** What `used` becomes with each node group at its maximum. */
  readonly maximum: number;
  /** The most that one Job or one disk import takes on top while it runs. */
  readonly temporary: number;
  /** Whether it fits. */
  readonly verdict: QuotaVerdict;
}

/** What one application, module or plain object takes. The keys are a ResourceQuota's, such as `limits.cpu`. */
export interface ItemUsage {
  /** The kind, such as `Postgres`. */
  readonly kind: string;
  /** The name, such as `orders`. */
  readonly name: string;
  /** What it takes with each node group at its minimum, in cores, bytes or pieces. */
  readonly use: Record<string, number>;
  /** What it takes with each node group at its maximum. */
  readonly maximum: Record<string, number>;
  /** The most that one of its Jobs or disk imports takes on top while it runs. */
  readonly temporary: Record<string, number>;
  /** What is not counted, in sentences, such as a container that an operator adds. */
  readonly unseen: string[];
}

/** What one tenant takes. The keys of its amounts are a ResourceQuota's, such as `limits.cpu` and `requests.storage`. */
export interface TenantUsage {
  /**
   * The name of the tenant's cluster in a fleet.
   *
   * @default - the input is not a fleet
   */
  readonly cluster?: string;
  /** The tenant's name, such as `staging`. */
  readonly name: string;
  /** The tenant's own namespace, such as `tenant-shop-staging`. */
  readonly namespace: string;
  /**
   * The namespace of the tenant above it.
   *
   * @default - it is the root tenant
   */
  readonly parent?: string;
  /**
   * The namespace of the tenant above it whose quota it shares.
   *
   * @default - it has a quota of its own, or is under none
   */
  readonly sharesQuotaOf?: string;
  /** What runs in its own namespace, in cores, bytes or pieces. */
  readonly own: Record<string, number>;
  /** What it takes together with all tenants below it, with each node group at its minimum. */
  readonly use: Record<string, number>;
  /** What `use` becomes with each node group at its maximum. */
  readonly maximum: Record<string, number>;
  /** Whether `use` leaves nothing out. The `unseen` of the items says what is missing. */
  readonly isComplete: boolean;
  /** The limits of its quota. Empty if it has none of its own. */
  readonly quotas: QuotaUsage[];
  /** What does not fit or cannot start, in sentences. */
  readonly problems: string[];
  /** What else to know about its quota, in sentences. */
  readonly notes: string[];
  /** The applications, modules and plain objects in its own namespace. */
  readonly items: ItemUsage[];
}

/** A tenant's figures for one resource on one side of a change, in cores, bytes or pieces. */
export interface ResourceFigures {
  /** What the tenant takes together with the tenants below it. */
  readonly use: number;
  /** The same with each node group at its maximum. */
  readonly maximum: number;
  /**
   * The limit of its quota.
   *
   * @default - it has no quota for the resource
   */
  readonly quota?: number;
}

/** How a change moves one resource of a tenant. */
export interface ResourceChange {
  /** The name in a ResourceQuota, such as `limits.cpu`. */
  readonly resource: string;
  /** The figures before the change. */
  readonly before: ResourceFigures;
  /** The figures after the change. */
  readonly after: ResourceFigures;
}

/** How a change moves what one tenant takes. */
export interface UsageChange {
  /**
   * The name of the tenant's cluster in a fleet.
   *
   * @default - the input is not a fleet
   */
  readonly cluster?: string;
  /** The tenant's own namespace. */
  readonly namespace: string;
  /** The resources whose use, maximum or quota changes. */
  readonly resources: ResourceChange[];
  /** Whether the figures leave nothing out, such as a container that an operator adds. */
  readonly isComplete: boolean;
}
