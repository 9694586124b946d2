import { isFilledInLater } from '../../core/ciphertext';
import { ApplicationKind } from '../../catalog/types';
import { Fault } from '../../core/diagnostic';
import { formatPath, JsonMap, Path, valueAt, visit } from '../../core/json';
import { amountOf } from '../../core/quantity';
import { schemaAt } from '../../core/schema';
import { Application, describeApplication } from '../../cozystack/applications';
import { describeKind } from '../../cozystack/describe-kind';

// A schema takes any unit for any quantity, so `memory: 512m` fits it and means half a byte.

const COUNTS_BYTES = /^(?:memory|size|storage|ephemeral-storage)$|[a-z]Size$/;
const MEBIBYTE = 2 ** 20;
/** From here on, a number of cores without a unit is more likely one of millicores. */
const IMPLAUSIBLE_CORES = 500;

/** What is wrong with a quantity. `isFatal` says that nothing can run on it. */
interface Slip {
  readonly problem: string;
  readonly next: string;
  readonly isFatal: boolean;
}

/** The quantities of an application of any kind that are in the wrong unit. `values` are those that its chart sees. */
export function unitFaults(application: Application, kind: ApplicationKind, values: JsonMap): Fault[] {
  const faults: Fault[] = [];
  visit(application.values, (value, path) => {
    const key = String(path.at(-1));
    if (typeof value === 'object' || !value || (key !== 'cpu' && !COUNTS_BYTES.test(key))) return;
    // Only in a kind that we know does a text under such a key have to be a quantity.
    const { type } = schemaAt(kind.schema, path) ?? {};
    if (type !== 'quantity' && !(type === 'string' && describeKind(kind.kind).kind)) return;
    const slip = key === 'cpu' ? cpuSlip(String(value), path) : byteSlip(String(value), key);
    if (!slip || isFilledInLater(String(value))) return;
    faults.push({
      code: slip.isFatal && sizesAWorkload(values, path) ? 'wrong-unit' : 'doubtful-value',
      path: [...path],
      message: `${describeApplication(application)}: ${formatPath(path)} is ${value}, ${slip.problem}`,
      next: slip.next,
    });
  });
  return faults;
}

function byteSlip(text: string, key: string): Slip | undefined {
  const bytes = amountOf(text);
  if (bytes === undefined)
    return { problem: 'which is not a quantity', next: 'Write a quantity such as 10Gi.', isFatal: true };
  if (bytes === 0 || bytes >= MEBIBYTE) return undefined;
  if (text.endsWith('m'))
    return { problem: 'and m means thousandths of a byte', next: `Write ${text.slice(0, -1)}Mi.`, isFatal: true };
  // A storage driver may round a tiny volume up.
  return { problem: 'which is less than 1Mi', next: 'Give the amount in Mi or Gi.', isFatal: key === 'memory' };
}

function cpuSlip(text: string, path: Path): Slip | undefined {
  const next = 'Give cores, such as 2, or millicores, such as 500m.';
  if (/[MGTPEi]$/.test(text)) return { problem: 'which has a unit of memory', next, isFatal: true };
  const isImplausible = path.includes('resources') && Number(text) >= IMPLAUSIBLE_CORES;
  return isImplausible ? { problem: 'which is read as whole cores, not millicores', next, isFatal: false } : undefined;
}

/** A quota or an autoscaler's bound does not, and nor does a value in a part that is switched off. */
function sizesAWorkload(values: JsonMap, path: Path): boolean {
  if (path.some((step) => /Quotas$|Allowed$/.test(String(step)))) return false;
  return path.every((_, depth) => valueAt(values, [...path.slice(0, depth), 'enabled']) !== false);
}
