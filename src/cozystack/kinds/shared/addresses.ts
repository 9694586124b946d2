import { isFilledInLater } from '../../../core/ciphertext';
import { isIP } from 'node:net';
import { formatPath, JsonMap, listAt, Path, valueAt } from '../../../core/json';
import { show } from '../../../core/sensitive';
import { Refusal } from '../../kind-description';

// The schemas take any text for an address, and the charts pass it on unread.

/** A way to write addresses. `expected` completes "It must be". */
export interface AddressFormat {
  readonly expected: string;
  fits(text: string): boolean;
}

/** One IPv4 or IPv6 address. */
export const ADDRESS: AddressFormat = { expected: 'an IP address, such as 192.0.2.1', fits: (text) => isIP(text) > 0 };

/** A range in CIDR notation, or one address. */
export const RANGE: AddressFormat = {
  expected: 'a CIDR such as 192.0.2.0/24, or one address',
  fits(text) {
    const [, address = '', bits = 0] = /^([^/]+)(?:\/(\d+))?$/.exec(text) ?? [];
    return isIP(address) > 0 && Number(bits) <= (isIP(address) === 4 ? 32 : 128);
  },
};

/** Several of a format, with commas between them. */
export function commaSeparated({ expected, fits }: AddressFormat): AddressFormat {
  return { expected, fits: (text) => text.split(',').every((each) => fits(each.trim())) };
}

/** Each value at a dotted path, with `*` for any item of a list, has a format. An empty one counts as not given. */
export function* addresses(values: JsonMap, field: string, { expected, fits }: AddressFormat): Iterable<Refusal> {
  const paths = field
    .split('.')
    .reduce<Path[]>(
      (found, step) =>
        found.flatMap((at) => (step === '*' ? [...listAt(values, at).keys()] : [step]).map((each) => [...at, each])),
      [[]],
    );
  for (const path of paths) {
    const text = String(valueAt(values, path) ?? '');
    if (text === '' || fits(text) || isFilledInLater(text)) continue;
    yield [path, `has ${show(text, path)} for ${formatPath(path)}`, `It must be ${expected}.`, 'invalid-address'];
  }
}
