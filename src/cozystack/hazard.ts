import { Cluster } from './cluster';
import { Identity } from '../core/manifest';

/** The kinds of destructive change, worst first. They begin the identifiers, and so are public API. */
export const RISK_KINDS = [
  'delete',
  'drop',
  'uninstall',
  'downgrade',
  'address-range',
  'mode',
  'rename',
  'replace',
  'migration-target',
  'shrink',
  'immutable',
  'refused',
] as const;

export type RiskKind = (typeof RISK_KINDS)[number];

/** A destructive change, as a rule finds it. */
export interface Hazard {
  readonly kind: RiskKind;
  /** The object that it befalls. Without one, it is the platform. */
  readonly subject?: Identity;
  /** The key under which that object's change is listed. */
  readonly changeKey?: string;
  /** What tells it from others of the same kind and object, such as a field's path. Never a value. */
  readonly detail?: readonly string[];
  readonly message: string;
}

/** A cluster on both sides of a change. */
export interface ClusterChange {
  readonly before: Cluster;
  /** What the later manifests say. */
  readonly after: Cluster;
  /** What runs afterwards: the later manifests, and the objects that left them but are retained. */
  readonly future: Cluster;
}
