// VictoriaMetrics reads a bare number as months, and CloudNativePG writes those as `m`.
const DAYS: Readonly<Record<string, number>> = { h: 1 / 24, d: 1, w: 7, '': 31, m: 31, M: 31, y: 365 };

/** A period such as `30d` in days, or NaN. Without one, nothing expires. */
export function daysKept(period: unknown): number {
  if (!period) return Infinity;
  const [, amount, unit] = /^([\d.]+)([a-zM]?)$/.exec(String(period)) ?? [];
  return Number(amount) * DAYS[unit];
}
