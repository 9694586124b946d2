/** What happens to an object. */
export enum ChangeAction {
  /** The object is created. */
  ADDED = 'added',
  /** Fields of the object change. */
  CHANGED = 'changed',
  /** The object leaves the manifests and keeps running, because nothing prunes it. */
  ORPHANED = 'orphaned',
  /** The object is deleted from the cluster. */
  REMOVED = 'removed',
}

/** Who writes an object to the cluster. */
export enum ObjectWriter {
  /** The object is in your manifests, which Flux or kubectl applies. */
  MANIFESTS = 'manifests',
  /** Cozystack's platform chart writes the object, in managed mode. */
  PLATFORM_CHART = 'platform-chart',
  /** Cozystack's operator derives the object from a Package or a PackageSource. */
  OPERATOR = 'operator',
  /** Helm renders the object from a release's chart. */
  HELM = 'helm',
}

/** The kinds of destructive change. A risk's identifier names its kind, as in `delete:Postgres/tenant-shop/orders`. */
export enum RiskKind {
  /** An object that holds data, or other objects, is deleted. */
  DELETE = 'delete',
  /** A part of an application, such as a database or a user, is removed. */
  DROP = 'drop',
  /** A package or one of its releases is uninstalled. */
  UNINSTALL = 'uninstall',
  /** A version is downgraded. */
  DOWNGRADE = 'downgrade',
  /** An address range changes. */
  ADDRESS_RANGE = 'address-range',
  /** The platform changes between expanded and managed mode. */
  MODE = 'mode',
  /** An object seems to be renamed. Kubernetes cannot rename, so a new, empty object is created. */
  RENAME = 'rename',
  /** Something that is running is deleted and created again. */
  REPLACE = 'replace',
  /** The target version of Cozystack's migrations changes in an unsafe way. */
  MIGRATION_TARGET = 'migration-target',
  /** A size or a count is reduced. */
  SHRINK = 'shrink',
  /** An immutable field changes. */
  IMMUTABLE = 'immutable',
  /** The cluster or the new Cozystack release would refuse the change. */
  REFUSED = 'refused',
}

/** The kinds of change that destroy nothing and still need a reviewer's eye. */
export enum AttentionKind {
  /** Something becomes reachable from outside the cluster, or from more addresses. */
  EXPOSURE = 'exposure',
  /** Authentication or encryption is weakened, or somebody gains access. */
  AUTHENTICATION = 'authentication',
  /** Backups stop, or what can be restored changes. */
  BACKUP = 'backup',
  /** Something no longer survives the failure of one instance. */
  REDUNDANCY = 'redundancy',
  /** A tenant's quota is below what the tenant uses. */
  QUOTA = 'quota',
  /** A domain, an address or a certificate's issuer changes. */
  ADDRESS = 'address',
  /** A `ReviewRule` of your own reports the change. */
  HOUSE_RULE = 'house-rule',
  /** Pods or virtual machines restart. */
  RESTART = 'restart',
}

/** The formats of a report. They are those of `cozy8s diff --format`. */
export enum ReportFormat {
  /** Plain text, for a terminal. */
  TEXT = 'text',
  /** A comment for a pull request. */
  MARKDOWN = 'markdown',
  /** One JSON document, for programs. */
  JSON = 'json',
  /** One web page, with a graph of the packages. */
  HTML = 'html',
}

/** One field that differs. Secrets are hidden in its values. */
export interface FieldChange {
  /** The field's path in the object, such as `spec.values.replicas`. */
  readonly path: string;
  /** The value before the change. Absent if the field is new. */
  readonly before?: any;
  /** The value after the change. Absent if the field is removed. */
  readonly after?: any;
  /** For multi-line text, the removed (`-`) and added (`+`) lines. `before` and `after` are then absent. */
  readonly lines?: string[];
}

/**
 * What happens to one object. An application has its Cozystack kind and name, such as `Postgres` and `orders`, even if
 * it is written as a HelmRelease.
 */
export interface Change {
  /** The cluster's name. Absent outside a fleet. */
  readonly cluster?: string;
  /** Whether the object is added, changed, orphaned or removed. */
  readonly action: ChangeAction;
  /** The object's API version. */
  readonly apiVersion: string;
  /** The object's kind, such as `Postgres`. */
  readonly kind: string;
  /** The object's namespace. Absent for a cluster-scoped object. */
  readonly namespace?: string;
  /** The object's name. */
  readonly name: string;
  /** Who writes the object to the cluster. */
  readonly writer: ObjectWriter;
  /** The Cozystack package that the object is, or belongs to. Absent for other objects. */
  readonly packageName?: string;
  /** The HelmRelease that renders the object, as `namespace/name`. Absent unless Helm rendered it. */
  readonly release?: string;
  /** The tenant's Kubernetes cluster that holds the object. Absent for the host cluster. */
  readonly guestCluster?: string;
  /** The fields that differ. */
  readonly fields: FieldChange[];
  /** Other consequences of the change, in whole sentences. */
  readonly notes: string[];
  /** The HelmReleases that read this object, and that Flux therefore upgrades when it changes. */
  readonly readers: string[];
  /** The kubectl command that deletes an orphaned object. Absent for other changes. */
  readonly command?: string;
  /** The identifiers of the risks of this change. */
  readonly riskIds: string[];
}

/** A destructive change. */
export interface Risk {
  /** The cluster's name. Absent outside a fleet. */
  readonly cluster?: string;
  /** The risk's identifier. To accept the risk, pass it to `ReviewOptions.accept` or `cozy8s diff --accept`. */
  readonly id: string;
  /** The kind of destructive change, such as `delete` or `shrink`. */
  readonly kind: RiskKind;
  /** The affected object's name for display. */
  readonly subject: string;
  /** What will happen, in whole sentences. */
  readonly message: string;
  /** Whether `ReviewOptions.accept` lists the identifier. */
  readonly accepted: boolean;
}

/** A change that destroys nothing and still needs a reviewer's eye. */
export interface Attention {
  /** The cluster's name. Absent outside a fleet. */
  readonly cluster?: string;
  /** The kind of change, such as `exposure` or `backup`. */
  readonly kind: AttentionKind;
  /** The affected object's name for display. */
  readonly subject: string;
  /** What will happen, in whole sentences. */
  readonly message: string;
  /** The names that the message counts, such as the releases that are upgraded. */
  readonly names: string[];
  /** The code of the `ReviewRule` that reports the change. Absent for a built-in entry. */
  readonly code?: string;
}

/** The migration scripts of Cozystack that lie between two releases. */
export interface UpgradeMigrations {
  /** The number of the first script. */
  readonly first: number;
  /** The number of the last script. */
  readonly last: number;
  /** Whether the scripts will run. False if migrations are disabled. */
  readonly run: boolean;
}

/** An image or an artifact whose version changes. */
export interface ImageChange {
  /** The repository of the image or artifact. */
  readonly name: string;
  /** The earlier tag or digest. Absent where the image is new. */
  readonly before?: string;
  /** The later tag or digest. Absent where the image is no longer used. */
  readonly after?: string;
}

/** How a setting differs between two Cozystack releases. */
export enum SettingChangeKind {
  /** The setting has another default. */
  DEFAULT = 'default',
  /** The later release no longer has the setting. */
  RETIRED = 'retired',
  /** The later release no longer accepts some values of the setting. */
  RETIRED_VALUES = 'retired-values',
  /** The setting is new. */
  ADDED = 'added',
}

/** A setting of the platform, the installer or an application kind that differs between two Cozystack releases. */
export interface SettingChange {
  /** How the setting differs. */
  readonly kind: SettingChangeKind;
  /** Whose setting it is: `platform`, `installer`, or an application kind such as `Postgres`. */
  readonly owner: string;
  /** The setting's keys, joined by dots. `*` stands for every entry of a map or a list. */
  readonly path: string;
  /** The earlier default, or the values that are no longer accepted. Absent if there is neither. */
  readonly before?: any;
  /** The later default. Absent if there is none. */
  readonly after?: any;
  /** The declared applications that take the default, or that set what is retired, as `namespace/name`. */
  readonly applications: string[];
}

/** The Deployments, StatefulSets and DaemonSets that an upgrade affects. */
export interface UpgradeWorkloads {
  /** The workloads that are new. */
  readonly added: string[];
  /** The workloads that are deleted. */
  readonly removed: string[];
  /** The workloads whose pods are replaced. */
  readonly restarted: string[];
}

/** What changes when a cluster moves to another Cozystack release or migration target. */
export interface Upgrade {
  /** The cluster's name. Absent outside a fleet. */
  readonly cluster?: string;
  /** The earlier Cozystack release. */
  readonly fromVersion: string;
  /** The later Cozystack release. */
  readonly toVersion: string;
  /** The migration scripts between the two releases. Absent if there are none. */
  readonly migrations?: UpgradeMigrations;
  /** The packages that are newly installed. */
  readonly addedPackages: string[];
  /** The packages that leave the manifests. */
  readonly removedPackages: string[];
  /** The installed packages whose definition, values or rendered objects differ. */
  readonly changedPackages: string[];
  /** The images and artifacts whose version changes. */
  readonly images: ImageChange[];
  /** The application kinds that only the later release has. */
  readonly addedKinds?: string[];
  /** The application kinds that only the earlier release has. */
  readonly removedKinds?: string[];
  /** The defaults that change, and the settings that are new or retired. */
  readonly settings?: SettingChange[];
  /** The workloads that come, go or restart. Absent if the charts were not rendered. */
  readonly workloads?: UpgradeWorkloads;
  /** What else to know before upgrading, in whole sentences. */
  readonly notes?: string[];
}
