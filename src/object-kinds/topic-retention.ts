import { mapAt } from '../core/json';

/** Kafka's defaults for a topic's configuration. */
const TOPIC_DEFAULTS = { 'cleanup.policy': 'delete', 'retention.ms': 7 * 24 * 3_600_000, 'retention.bytes': -1 };

/** Whether a Kafka topic's later configuration deletes messages that the earlier one keeps. */
export function topicKeepsLess(before: unknown, after: unknown): boolean {
  const [old, now] = [before, after].map((config) => ({ ...TOPIC_DEFAULTS, ...mapAt(config, []) }));
  const [had, has] = [old, now].map((config) => String(config['cleanup.policy']).split(/[\s,]+/));
  if (has.some((policy) => !had.includes(policy))) return true;
  const limit = (value: unknown) => (Number(value) < 0 ? Infinity : Number(value));
  const limits = ['retention.ms', 'retention.bytes'] as const;
  return has.includes('delete') && limits.some((key) => limit(now[key]) < limit(old[key]));
}
