import { ApplicationRenderer, Rendered } from './application-renderer';
import { Field, hasPlaceFor, Subject, withField } from './fields';
import { isChoice, SAMPLE_WORD } from './samples';
import { culpritsAmong, exceptionsOf, filterAsync, flipsOf } from './settings';
import { Placement, UnescapedText } from '../catalog/effects';
import { sortedBy } from '../core/collections';
import { compact, isMap, JsonMap, Path, unlessEmpty, valueAt, visit } from '../core/json';

const WORD = `${SAMPLE_WORD}word`;

/** Each of these texts breaks the YAML in one kind of place. */
const BREAKERS = {
  start: `@${WORD}`,
  colon: `${WORD}: x: y`,
  double: `${WORD}"\\q`,
  single: `${WORD}'x`,
  line: `${WORD}\n@x`,
};

/** This one breaks it in all of them. */
const BREAKS_ALL = `@${WORD}: x: y"\\q'x\n@x`;

/** The fields of any object that take only text. */
const TEXT_FIELD =
  /^(?:stringData|data|metadata)\.|\.(?:labels|annotations)\.|\.env\.\d+\.value$|\.(?:args|command)\.\d+$/;

/** Finds the texts and the keys that a chart prints into YAML without escaping them. */
export async function findUnescaped(subject: Subject, renderer: ApplicationRenderer): Promise<UnescapedText[]> {
  const { fields, sparse, full } = subject;
  const choices = fields.filter(({ schema }) => isChoice(schema));
  const flipped = (values: JsonMap) => flipsOf(choices, values).map((flip) => flip.values);
  const render = (values: JsonMap, group: readonly Field[], text: string) =>
    renderer.render(group.reduce((all, field) => withText(all, field, text), values));
  const works = async (values: JsonMap) => !(await renderer.render(values)).error;

  // Keys come last, because the paths of the other fields lead through them.
  let remaining = [...fields.filter(isText), ...fields.filter(isKeyed)];
  const found = new Map<Field, JsonMap>();
  const settings: JsonMap[] = [];
  for (const stage of [[sparse], [full], [...flipped(sparse), ...flipped(full)]]) {
    const working = await filterAsync(stage, works);
    const culprits = await Promise.all(
      working.map((values) =>
        culpritsAmong(remaining, async (group) => Boolean((await render(values, group, BREAKS_ALL)).error)),
      ),
    );
    culprits.forEach((list, index) => list.forEach((field) => found.set(field, found.get(field) ?? working[index])));
    remaining = remaining.filter((field) => !found.has(field));
    settings.push(...working);
  }

  const describe = async ([field, values]: [Field, JsonMap]): Promise<UnescapedText[]> => {
    const breaks = async (under: JsonMap, text: string) => {
      const [plain, broken] = await Promise.all([WORD, text].map((each) => render(under, [field], each)));
      return plain.error ? undefined : Boolean(broken.error);
    };
    const names = Object.keys(BREAKERS) as (keyof typeof BREAKERS)[];
    const breaking = await filterAsync(names, async (name) => (await breaks(values, BREAKERS[name])) === true);
    const placements = placementsOf(new Set(breaking), await render(values, [field], WORD));
    const mayDiffer = async (one: JsonMap, other: JsonMap) => {
      const [old, now] = await Promise.all([one, other].map((each) => renderer.render(withWords(each, fields))));
      return occurrences(old, wordOf(field, fields)) !== occurrences(now, wordOf(field, fields));
    };
    const described = placements.map(async ([placement, breaker]) => {
      const holds = (under: JsonMap) => breaks(under, BREAKERS[breaker]);
      const exceptions = await exceptionsOf({ field, holds, mayDiffer }, [values, ...settings], choices, []);
      const place = isKeyed(field) ? { path: `${field.pattern}.*`, isKey: true } : { path: field.pattern };
      return exceptions.map((unless) => compact({ ...place, placement, unless: unlessEmpty(unless) }));
    });
    return (await Promise.all(described)).flat();
  };
  return sortedBy((await Promise.all([...found].map(describe))).flat(), ({ path }) => path);
}

function isText({ role, schema }: Field): boolean {
  return role !== 'entries' && !schema.enum && (schema.type === 'string' || schema.type === 'int-or-string');
}

function isKeyed({ role, schema }: Field): boolean {
  return role === 'entries' && schema.type === 'object';
}

/** The values with a text in a field, or as the key of a map's entry. */
function withText(values: JsonMap, field: Field, text: string): JsonMap {
  if (!hasPlaceFor(field, values)) return values;
  if (!isKeyed(field)) return withField(values, field.path, text);
  return withField(values, field.path, { [text]: Object.values(valueAt(values, field.path) ?? {})[0] });
}

function wordOf(field: Field, fields: readonly Field[]): string {
  return `${WORD}${fields.indexOf(field)}x`;
}

/** The values with a word of its own in each text, so that one render shows how often each is printed. */
function withWords(values: JsonMap, fields: readonly Field[]): JsonMap {
  const texts = [...fields.filter(isText), ...fields.filter(isKeyed)];
  return texts.reduce((all, field) => withText(all, field, wordOf(field, fields)), values);
}

function occurrences({ texts, error }: Rendered, word: string): number {
  // NaN equals nothing, so a failure leaves the question open.
  return error ? NaN : texts.reduce((sum, text) => sum + text.split(word).length - 1, 0);
}

/** Each placement that the breaking texts show, with the text that shows it. */
function placementsOf(
  breaking: ReadonlySet<keyof typeof BREAKERS>,
  plain: Rendered,
): [Placement, keyof typeof BREAKERS][] {
  const whole: Path[] = [];
  let isWholeKey = false;
  for (const object of plain.objects) {
    visit(object, (value, path) => {
      if (value === WORD) whole.push([...path]);
      isWholeKey ||= isMap(value) && WORD in value;
    });
  }
  const isBareLine = new RegExp(`(?:: |- )\\s*${WORD}\\s*$|^\\s*${WORD}:`, 'm');
  const isWhole = (whole.length > 0 || isWholeKey) && plain.texts.some((text) => isBareLine.test(text));
  const placements: [Placement, keyof typeof BREAKERS][] = [];
  if (breaking.has('start') && isWhole) {
    const bare = whole.filter((path) => plain.texts.some((text) => isPrintedBare(text, path)));
    placements.push([bare.some((path) => TEXT_FIELD.test(path.join('.'))) ? 'bare-text' : 'bare', 'start']);
  } else if (breaking.has('start')) {
    const isOwnLine = plain.texts.some((text) => new RegExp(`^\\s*${WORD}\\s*$`, 'm').test(text));
    placements.push([isOwnLine ? 'yaml' : 'bare-start', 'start']);
  } else if (breaking.has('colon')) placements.push(['bare-inside', 'colon']);
  if (breaking.has('double')) placements.push(['double-quotes', 'double']);
  if (breaking.has('single')) placements.push(['single-quotes', 'single']);
  return placements.length === 0 && breaking.has('line') ? [['one-line', 'line']] : placements;
}

/** A text that is quoted in one field may be bare in another. */
function isPrintedBare(text: string, path: Path): boolean {
  const key = path.at(-1);
  return text.includes(typeof key === 'number' ? `- ${WORD}\n` : `${key}: ${WORD}\n`);
}
