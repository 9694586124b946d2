import { mapAt } from '../../core/json';

// VictoriaMetrics reads a bare number as months, and CloudNativePG writes those as `m`.
const DAYS: Readonly<Record<string, number>> = { h: 1 / 24, d: 1, w: 7, '': 31, m: 31, M: 31, y: 365 };

/** What Kafka does with a topic that does not say. */
const TOPIC_DEFAULTS = { 'cleanup.policy': 'delete', 'retention.ms': 7 * 24 * 3_600_000, 'retention.bytes': -1 };

/** A period such as `30d` in days, or NaN. Without one, nothing expires. */
export function daysKept(period: unknown): number {
  if (!period) return Infinity;
  const [, amount, unit] = /^([\d.]+)([a-zM]?)$/.exec(String(period)) ?? [];
  return Number(amount) * DAYS[unit];
}

/** MongoDB's chart counts backups, and keeps all where it finds no number. Mirrors packages/apps/mongodb/templates/mongodb.yaml. */
export function backupsKept(policy: unknown): number {
  return Number(String(policy).replace(/d$/, '')) || Infinity;
}

/** Whether a Kafka topic's later configuration deletes messages that the earlier one keeps. */
export function topicKeepsLess(before: unknown, after: unknown): boolean {
  const [old, now] = [before, after].map((config) => ({ ...TOPIC_DEFAULTS, ...mapAt(config, []) }));
  const [had, has] = [old, now].map((config) => String(config['cleanup.policy']).split(/[\s,]+/));
  if (has.some((policy) => !had.includes(policy))) return true;
  const limit = (value: unknown) => (Number(value) < 0 ? Infinity : Number(value));
  const limits = ['retention.ms', 'retention.bytes'] as const;
  return has.includes('delete') && limits.some((key) => limit(now[key]) < limit(old[key]));
}
