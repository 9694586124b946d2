import { upgradeLines, upgradeTitle } from './upgrade-lines';
import {
  ATTENTION_HEADING,
  attentionEntries,
  AttentionEntry,
  fieldsAsWritten,
  MOST_NAMES_SHOWN,
  groupSimilar,
  byAction,
  groupLeadIn,
  fieldLines,
  HEADINGS,
  originOf,
  remarks,
  SIGNS,
  summary,
  tally,
  titleOf,
  unrenderedLines,
  verdict,
} from './wording';
import { printable } from '../../core/diagnostic';
import { counted } from '../../core/wording';
import { unacceptedRisks } from '../verdict';
import { DriftItem, driftSections } from '../drift/wording';
import { Change, Review, Risk } from '../types';
import { USAGE_HEADING, usagePhrases } from '../usage/wording';

/** GitHub takes 65,536 characters in a comment. The rest is room for what a workflow adds. */
export const MARKDOWN_LIMIT = 60_000;

/** The first line, by which a workflow finds the comment that it wrote earlier. */
const MARKER = '<!-- cozy8s diff -->';
const MOST_NAMES = 100;
const MOST_LINES = 40;
const LONGEST_LINE = 600;
const ROOM_FOR_ENDING = 200;

/** Entries of one sort. Where space runs out, sections of a lower rank are filled first. */
interface Section {
  readonly rank: number;
  readonly entries: readonly string[];
  wrap(entries: readonly string[]): string;
}

/** Reviews as a comment for a pull request: worst first, details folded, and cut to fit. */
export function reviewsAsMarkdown(reviews: readonly Review[]): string {
  const isSingle = reviews.length === 1 && reviews[0].cluster === undefined;
  const remark = unrenderedLines(reviews).map((line) => `${prose(line)}\n\n`);
  const head = `${MARKER}\n## Cozystack review: ${verdict(reviews).replace(/\.$/, '')}\n\n${remark.join('')}`;
  const worstFirst = [...reviews].sort(
    (a, b) => Math.sign(unacceptedRisks(b).length) - Math.sign(unacceptedRisks(a).length),
  );
  const sections = worstFirst.flatMap((review) => sectionsOf(review, isSingle));

  let room = MARKDOWN_LIMIT - head.length - ROOM_FOR_ENDING;
  const kept = new Map<Section, string[]>();
  for (const section of [...sections].sort((a, b) => a.rank - b.rank)) {
    const entries: string[] = [];
    let used = section.wrap([]).length;
    for (const entry of section.entries) {
      if (used + entry.length + 1 > room) break;
      used += entry.length + 1;
      entries.push(entry);
    }
    if (entries.length > 0) room -= used;
    kept.set(section, entries);
  }
  const omitted = sections.reduce((sum, section) => sum + section.entries.length - (kept.get(section)?.length ?? 0), 0);
  const body = sections
    .map((section) => (kept.get(section)?.length ? section.wrap(kept.get(section) ?? []) : ''))
    .join('');
  const ending =
    omitted > 0
      ? `**Cut to fit: ${counted(omitted, 'more item')} not shown.** \`--format html\` has everything.\n`
      : '';
  return `${(head + body + ending).trimEnd()}\n`;
}

function sectionsOf(review: Review, isSingle: boolean): Section[] {
  const { cluster, risks, upgrade, changes, rendered = [], notes } = review;
  const list = (rank: number, heading: string, entries: string[]): Section => ({
    rank,
    entries,
    wrap: (kept) => `${heading && `#### ${heading}\n\n`}${kept.join('\n')}\n\n`,
  });
  const bullets = (lines: readonly string[]) => lines.map((line) => `- ${prose(line)}`);
  const intro = isSingle ? tally(changes) : `### ${code(cluster ?? 'Cluster')}\n\n${summary(review)}`;
  return [
    list(0, '', intro ? [intro] : []),
    list(1, 'Destructive', unacceptedRisks(review).map(riskEntry)),
    list(2, 'Destructive, and accepted', risks.filter((risk) => risk.accepted).map(riskEntry)),
    list(2.5, ATTENTION_HEADING, attentionEntries(review).map(attentionEntry)),
    ...driftSections(review).map(([heading, items]) => list(2.7, heading, items.map(driftEntry))),
    list(3, upgrade ? prose(upgradeTitle(upgrade)) : '', bullets(upgrade ? upgradeLines(upgrade) : [])),
    list(2, 'Not seen', bullets(notes)),
    ...byAction(changes).map(([action, members], index) =>
      folded(4 + index, `${HEADINGS[action]}: ${members.length}`, members),
    ),
    folded(9, `Rendered objects: ${tally(rendered)}`, rendered),
    usageSection(review),
  ];
}

/** A few tenants are shown, and many are folded. */
function usageSection({ usage = [] }: Review): Section {
  const entries = usage.map((change) => `- ${code(change.namespace)}: ${usagePhrases(change, prose)}`);
  const wrap = (kept: readonly string[]) =>
    usage.length <= MOST_NAMES_SHOWN
      ? `#### ${USAGE_HEADING}\n\n${kept.join('\n')}\n\n`
      : `<details><summary>${USAGE_HEADING}: ${usage.length} tenants</summary>\n\n${kept.join('\n')}\n\n</details>\n\n`;
  return { rank: 8.5, entries, wrap };
}

function riskEntry({ id, subject, message, accepted }: Risk): string {
  return `- ${code(subject)}: ${prose(message)}\n  <br>${code(accepted ? id : `--accept ${id}`, Infinity)}`;
}

function attentionEntry({ label, subject, message, names }: AttentionEntry): string {
  const line = `- **${prose(label)}**, ${code(subject)}: ${prose(message)}`;
  const spans = names.slice(0, MOST_NAMES).map((name) => code(name));
  if (names.length <= MOST_NAMES_SHOWN) return [line, ...spans].join('\n  <br>');
  if (names.length > MOST_NAMES) spans.push(`and ${names.length - MOST_NAMES} more`);
  return `${line}\n  <details><summary>${names.length} names</summary>\n\n  ${spans.join(', ')}\n\n  </details>`;
}

function driftEntry({ title, fields, sentences, remedies }: DriftItem): string {
  const advice = remedies.map(
    ({ advice: text, command }) => prose(text) + (command ? ` ${code(command, Infinity)}` : ''),
  );
  return [`- ${code(title)}`, ...fields.map((line) => code(line)), ...sentences.map(prose), ...advice].join('\n  <br>');
}

function folded(rank: number, title: string, changes: readonly Change[]): Section {
  // No line inside begins with a backtick, so none can close the fence.
  const wrap = (kept: readonly string[]) =>
    `<details><summary>${title}</summary>\n\n\`\`\`diff\n${kept.join('\n')}\n\`\`\`\n\n</details>\n\n`;
  return { rank, entries: groupSimilar(changes).map(changeEntry), wrap };
}

function changeEntry(group: readonly Change[]): string {
  const [change] = group;
  const title = (each: Change) => {
    const origin = originOf(each);
    return clipped(`${SIGNS[each.action]} ${titleOf(each)}${origin ? ` (${origin})` : ''}`);
  };
  const unnamed = group.length > MOST_NAMES ? [`and ${group.length - MOST_NAMES} more`] : [];
  const fields = fieldsAsWritten(change)
    .flatMap(fieldLines)
    .map((line) => `${line[0]}    ${line.slice(1)}`);
  const more = fields.length > MOST_LINES ? [`and ${counted(fields.length - MOST_LINES, 'more line')}`] : [];
  const said = [...more, ...remarks(change)].map((line) => clipped(`#     ${line}`));
  return [
    ...group.slice(0, MOST_NAMES).map(title),
    ...[...unnamed, ...groupLeadIn(group)].map((line) => `#     ${line}`),
    ...fields.slice(0, MOST_LINES).map((line) => clipped(line)),
    ...said,
    ...(change.command ? [`#     To remove it: ${printable(change.command)}`] : []),
  ].join('\n');
}

function clipped(text: string, longest = LONGEST_LINE): string {
  return printable(text.length > longest ? `${text.slice(0, longest).replace(/[\ud800-\udbff]$/, '')}…` : text);
}

/** Inside a code span nothing is markup, a mention or a link. */
function code(text: string, longest?: number): string {
  const content = clipped(text, longest);
  const fence = '`'.repeat(Math.max(0, ...(content.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  const padding = /^[` ]|[` ]$/.test(content) ? ' ' : '';
  return fence + padding + content + padding + fence;
}

/** A sentence in which every word that is not plainly a word is a code span. */
function prose(text: string): string {
  return clipped(text, 4 * LONGEST_LINE).replace(/\S+/g, (word) => {
    if (/^\(?[A-Za-z0-9]+(?:['-][A-Za-z]+)*\)?[.,:]?$/.test(word)) return word;
    const [, body, stop] = /^(.+?)([.,:]?)$/su.exec(word) ?? [];
    return code(body, Infinity) + stop;
  });
}
