import { AddressRange, parseAddress, parseRange } from '../../core/address-range';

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
