import { isIPv4 } from 'node:net';

/** An IPv4 range, by its first and last address. */
export interface AddressRange {
  readonly first: number;
  readonly last: number;
}

/** An IPv4 address as a number. */
export function parseAddress(text: string): number | undefined {
  return isIPv4(text) ? text.split('.').reduce((sum, octet) => sum * 256 + Number(octet), 0) : undefined;
}

/** An IPv4 range in CIDR notation. Host bits are ignored, as Go ignores them. */
export function parseRange(text: string): AddressRange | undefined {
  const [, base = '', bits] = /^([^/]+)\/(3[0-2]|[12]?\d)$/.exec(text) ?? [];
  const address = parseAddress(base);
  if (address === undefined) return undefined;
  const size = 2 ** (32 - Number(bits));
  const first = address - (address % size);
  return { first, last: first + size - 1 };
}

/** Whether two ranges share an address. */
export function overlaps(a: AddressRange, b: AddressRange): boolean {
  return a.first <= b.last && b.first <= a.last;
}

/** Whether the first range holds all of the second. Where either cannot be read, only the same text does. */
export function coversRange(outer: unknown, inner: unknown): boolean {
  const [wide, narrow] = [outer, inner].map((each) => rangeOf(String(each)));
  return wide && narrow ? wide.first <= narrow.first && narrow.last <= wide.last : outer === inner;
}

/** Whether two spellings name the same addresses. */
export function sameRange(a: unknown, b: unknown): boolean {
  return coversRange(a, b) && coversRange(b, a);
}

/** CIDR notation, or `first-last` as MetalLB takes it. */
function rangeOf(text: string): AddressRange | undefined {
  const [first, last] = text.split('-').map((end) => parseAddress(end.trim()));
  return first !== undefined && last !== undefined ? { first, last } : parseRange(text);
}
