const PART = /(\d+(?:\.\d*)?|\.\d+)(ns|us|µs|μs|ms|s|m|h)/gy;
const MILLISECONDS: Record<string, number> = { ns: 1e-6, us: 1e-3, µs: 1e-3, μs: 1e-3, ms: 1, s: 1e3, m: 6e4, h: 36e5 };
// Go counts nanoseconds in 63 bits.
const LONGEST = 2 ** 63 / 1e6;

/** A Go duration such as `1h30m`, in milliseconds. */
export function parseDuration(text: string): number | undefined {
  const unsigned = text.replace(/^[+-]/, '');
  if (unsigned === '0') return 0;
  const parts = [...unsigned.matchAll(PART)];
  if (parts.length === 0 || parts.map(([part]) => part).join('') !== unsigned) return undefined;
  const total = parts.reduce((sum, [, amount, unit]) => sum + Number(amount) * MILLISECONDS[unit], 0);
  if (total >= LONGEST) return undefined;
  return text.startsWith('-') ? -total : total;
}

/** Milliseconds as Go prints a positive duration: `5m0s`. */
export function formatDuration(milliseconds: number): string {
  const round = (amount: number) => Number(amount.toFixed(6));
  if (milliseconds < 1000) return milliseconds === 0 ? '0s' : `${round(milliseconds)}ms`;
  const hours = Math.floor(milliseconds / MILLISECONDS.h);
  const minutes = Math.floor(milliseconds / MILLISECONDS.m) % 60;
  const seconds = `${round((milliseconds % MILLISECONDS.m) / 1000)}s`;
  if (hours > 0) return `${hours}h${minutes}m${seconds}`;
  return minutes > 0 ? `${minutes}m${seconds}` : seconds;
}
