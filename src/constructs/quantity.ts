import { Path } from '../core/json';
import { formatQuantity, parseQuantity } from '../core/quantity';
import { show } from '../core/sensitive';

const ONE = parseQuantity(1) as bigint;

/** A Kubernetes quantity such as `10Gi` or `500m`, with exact arithmetic. A house rule gets one from `quantity()`. */
export class Quantity {
  /** @internal */
  public static _of(value: unknown, what = 'the value', path: Path = []): Quantity {
    if (value instanceof Quantity) return value;
    const nanos = parseQuantity(value);
    if (nanos === undefined)
      throw new Error(`${what} is ${show(value, path)}, which is not a quantity such as 10Gi or 500m`);
    return new Quantity(nanos, String(value).endsWith('i'));
  }

  private constructor(
    private readonly nanos: bigint,
    private readonly isBinary: boolean,
  ) {}

  /** The sum of this quantity and another. */
  public plus(other: Quantity | string | number): Quantity {
    const { nanos, isBinary } = Quantity._of(other);
    return new Quantity(this.nanos + nanos, this.isBinary || isBinary);
  }

  /** This quantity multiplied by a number, such as the number of replicas. */
  public times(factor: number): Quantity {
    return new Quantity((this.nanos * Quantity._of(factor, 'the factor').nanos) / ONE, this.isBinary);
  }

  /** Whether this quantity is more than another: `1Gi` is more than `1G`. */
  public isGreaterThan(other: Quantity | string | number): boolean {
    return this.nanos > Quantity._of(other).nanos;
  }

  /** Whether this quantity is less than another: `500m` is less than `1`. */
  public isLessThan(other: Quantity | string | number): boolean {
    return this.nanos < Quantity._of(other).nanos;
  }

  /** The quantity in the largest unit that keeps it whole, such as `1536Mi`. */
  public toString(): string {
    return formatQuantity(this.nanos, this.isBinary);
  }
}

// JavaScript's `>` would otherwise compare the texts, and find 9Gi greater than 10Gi. jsii allows no symbol in a class.
Object.defineProperty(Quantity.prototype, Symbol.toPrimitive, {
  value(this: Quantity, hint: string): string {
    if (hint !== 'number') return this.toString();
    throw new Error('compare quantities with isGreaterThan or isLessThan, and multiply them with times');
  },
});
