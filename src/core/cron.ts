import { parseDuration } from './duration';

interface Field {
  readonly name: string;
  readonly least: number;
  readonly most: number;
  /** The words for its values, from the least. */
  readonly words?: readonly string[];
}

const FIELDS: readonly Field[] = [
  { name: 'minute', least: 0, most: 59 },
  { name: 'hour', least: 0, most: 23 },
  { name: 'day of the month', least: 1, most: 31 },
  { name: 'month', least: 1, most: 12, words: 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ') },
  { name: 'day of the week', least: 0, most: 6, words: 'sun mon tue wed thu fri sat'.split(' ') },
];

const DESCRIPTORS = ['@yearly', '@annually', '@monthly', '@weekly', '@daily', '@midnight', '@hourly'];

/** What to do about a schedule that Go's standard cron parser refuses, or nothing where it accepts it. */
export function cronFault(schedule: string): string | undefined {
  const text = schedule.replace(/^(?:CRON_)?TZ=\S+ +/, '');
  if (text.startsWith('@')) {
    const isInterval = text.startsWith('@every ') && parseDuration(text.slice('@every '.length)) !== undefined;
    return isInterval || DESCRIPTORS.includes(text) ? undefined : `Use ${DESCRIPTORS.join(', ')}, or @every 6h.`;
  }
  const parts = text.trim().split(/\s+/);
  if (parts.length !== FIELDS.length)
    return 'Write five fields (minute, hour, day of the month, month, day of the week), such as 0 3 * * *.';
  const wrong = FIELDS.find((field, index) => !parts[index].split(',').every((range) => fits(range, field)));
  return wrong && `The ${wrong.name} takes ${wrong.least} to ${wrong.most}.`;
}

function fits(range: string, { least, most, words = [] }: Field): boolean {
  const match = /^(?:[*?]|([a-z\d]+)(?:-([a-z\d]+))?)(?:\/0*[1-9]\d*)?$/.exec(range.toLowerCase());
  if (!match) return false;
  const [, from = String(least), to = from] = match;
  const [start, end] = [from, to].map((word) =>
    words.includes(word) ? least + words.indexOf(word) : /^\d+$/.test(word) ? Number(word) : NaN,
  );
  return least <= start && start <= end && end <= most;
}
