import type { SemVer } from 'semver';

// Helm and Flux read ranges with Masterminds/semver (v3.4), which differs from npm's: it has `!=` and commas, and a
// pre-release in one condition admits the pre-releases of every version.

const IDENTIFIERS = /[\dA-Za-z-]+(?:\.[\dA-Za-z-]+)*/.source;
const SUFFIX = `(?:-(${IDENTIFIERS}))?(?:\\+${IDENTIFIERS})?`;
const VERSION = new RegExp(`^v?(\\d+(?:\\.\\d+){0,2})${SUFFIX}$`);
const PATTERN = `v?([\\dxX*]+(?:\\.[\\dxX*]+){0,2})${SUFFIX}`;
const HYPHEN_RANGE = new RegExp(`\\s*(?<from>${PATTERN})\\s+-\\s+(?<to>${PATTERN})\\s*`, 'g');
const CONDITION = new RegExp(`(?:^|(?<=.)(?:\\s*,\\s*|\\s+))(!=|>=|=>|<=|=<|~>|[=<>~^]|)\\s*${PATTERN}`, 'gy');

/** One comparison, such as `>=1.2`. */
interface Condition {
  readonly operator: string;
  /** The version, with 0 for each number that is left open. */
  readonly base: SemVer;
  /** How many of the three numbers are given: 2 in `1.2` and in `1.2.x`. */
  readonly precision: number;
}

/** A version as Helm reads it, which allows `v1.2` and `1.02.3`. Build metadata is dropped. */
export function parseVersion(text: string): SemVer | undefined {
  const [, numbers, prerelease] = VERSION.exec(text) ?? [];
  return numbers === undefined ? undefined : versionOf(numbers.split('.'), prerelease);
}

/** Whether Helm and Flux can read a text as a version range. */
export function isVersionRange(text: string): boolean {
  return parseRange(text) !== undefined;
}

/** Whether a version lies in a range. False where either cannot be read. */
export function satisfies(text: string, range: string): boolean {
  const version = parseVersion(text);
  if (!version) return false;
  return (parseRange(range) ?? []).some(
    (conditions) =>
      (version.prerelease.length === 0 || conditions.some(({ base }) => base.prerelease.length > 0)) &&
      conditions.every((condition) => meetsCondition(condition, version)),
  );
}

/** The tags that Flux takes for versions, the newest first: those with three parts, such as `v2025.02.03`. Mirrors ParseVersion of fluxcd/pkg/version. */
export function newestFirst(tags: readonly string[]): string[] {
  const complete = tags.filter((tag) => tag.split('.').length >= 3);
  return complete
    .flatMap((tag) => {
      const version = parseVersion(tag);
      return version ? [{ tag, version }] : [];
    })
    .sort((a, b) => b.version.compare(a.version))
    .map(({ tag }) => tag);
}

/** The tag that Flux chooses for a range. */
export function newestInRange(tags: readonly string[], range: string): string | undefined {
  return newestFirst(tags).find((tag) => satisfies(tag, range));
}

function versionOf(numbers: readonly string[], prerelease: string | undefined): SemVer | undefined {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- most runs read no version
  const parse = require('semver/functions/parse') as typeof import('semver').parse;
  const core = [0, 1, 2].map((index) => Number(numbers[index] ?? 0)).join('.');
  return parse(prerelease ? `${core}-${prerelease}` : core) ?? undefined;
}

/** The alternatives of a range, each with the conditions that must all hold. */
function parseRange(text: string): Condition[][] | undefined {
  const alternatives = text.replace(HYPHEN_RANGE, '>= $<from>, <= $<to> ').split('||');
  const parsed = alternatives.map((alternative) => parseConditions(alternative.trim()));
  return parsed.every((conditions) => conditions !== undefined) ? parsed : undefined;
}

function parseConditions(text: string): Condition[] | undefined {
  const matches = [...text.matchAll(CONDITION)];
  if (text === '' || matches.map(([matched]) => matched).join('') !== text) return undefined;
  const conditions = matches.flatMap(([, operator, pattern, prerelease]) => {
    const parts = pattern.split('.');
    const wildcard = parts.findIndex((part) => /^[xX*]$/.test(part));
    const numbers = wildcard < 0 ? parts : parts.slice(0, wildcard);
    const base = numbers.every((part) => /^\d+$/.test(part)) && versionOf(numbers, prerelease);
    return base ? [{ operator, base, precision: numbers.length }] : [];
  });
  return conditions.length === matches.length ? conditions : undefined;
}

function meetsCondition({ operator, base, precision }: Condition, version: SemVer): boolean {
  const order = version.compare(base);
  const differences = [version.major - base.major, version.minor - base.minor, version.patch - base.patch];
  const orderOfFirst = (count: number) => differences.slice(0, count).find(Boolean) ?? 0;
  const isPartial = precision === 1 || precision === 2;
  const majorOrMinor = precision === 1 ? 1 : 2;
  // `*` and `~0.0.0` have no upper bound.
  const isUnbounded = !isPartial && base.major + base.minor + base.patch === 0;
  const isInTildeRange = order >= 0 && (isUnbounded || orderOfFirst(majorOrMinor) === 0);
  switch (operator) {
    case '<':
      return order < 0;
    case '>':
      return (isPartial ? orderOfFirst(precision) : order) > 0;
    case '>=':
    case '=>':
      return order >= 0;
    case '<=':
    case '=<':
      return (precision === 3 ? order : orderOfFirst(majorOrMinor)) <= 0;
    case '!=':
      if (!isPartial) return order !== 0;
      return orderOfFirst(precision) !== 0 || (precision === 2 && version.comparePre(base) !== 0);
    case '~':
    case '~>':
      return isInTildeRange;
    case '^': {
      const fixed = base.major > 0 || precision === 1 ? 1 : base.minor > 0 || precision === 2 ? 2 : 3;
      return order >= 0 && orderOfFirst(fixed) === 0;
    }
    default:
      return precision === 3 ? order === 0 : isInTildeRange;
  }
}
