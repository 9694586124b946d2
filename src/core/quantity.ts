const QUANTITY = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:([KMGTPE]i)|([numkMGTPE])|[eE]([+-]?\d{1,3}))?$/;
const DECIMAL_EXPONENTS: Record<string, number> = { n: -9, u: -6, m: -3, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18 };
const NANO_DIGITS = 9;

/** Whether a number or a text is a Kubernetes quantity. */
export function isQuantity(value: string | number): boolean {
  return QUANTITY.test(String(value));
}

/** A Kubernetes quantity in billionths of its unit, rounded away from zero as Kubernetes does. */
export function parseQuantity(value: unknown): bigint | undefined {
  const match = typeof value === 'string' || typeof value === 'number' ? QUANTITY.exec(String(value)) : null;
  if (!match) return undefined;
  const [, sign, whole, fraction = '', binary, decimal, exponent] = match;
  const power = NANO_DIGITS - fraction.length + (decimal ? DECIMAL_EXPONENTS[decimal] : Number(exponent ?? 0));
  const digits = BigInt(whole + fraction) * (binary ? 1024n ** BigInt('KMGTPE'.indexOf(binary[0]) + 1) : 1n);
  const scale = 10n ** BigInt(Math.abs(power));
  const nanos = power >= 0 ? digits * scale : (digits + scale - 1n) / scale;
  return sign === '-' ? -nanos : nanos;
}

/** A Kubernetes quantity as a number of its unit, such as bytes or cores. */
export function amountOf(value: unknown): number | undefined {
  const nanos = parseQuantity(value);
  if (nanos === undefined) return undefined;
  // Billionths of some gigabytes are too many for a number to hold exactly.
  const unit = 10n ** BigInt(NANO_DIGITS);
  return nanos % unit === 0n ? Number(nanos / unit) : Number(nanos) / 10 ** NANO_DIGITS;
}

/** Billionths of a unit as a quantity, in the largest unit that keeps it whole. */
export function formatQuantity(nanos: bigint, preferBinary: boolean): string {
  if (nanos === 0n) return '0';
  const binary = preferBinary ? ['Ei', 'Pi', 'Ti', 'Gi', 'Mi', 'Ki'] : [];
  const sizeOf = (suffix: string) => parseQuantity(`1${suffix}`) as bigint;
  const unit =
    [...binary, 'E', 'P', 'T', 'G', 'M', 'k', '', 'm', 'u'].find((each) => nanos % sizeOf(each) === 0n) ?? 'n';
  return `${nanos / sizeOf(unit)}${unit}`;
}
