import picocolors from 'picocolors';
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
  titleOf,
  unrenderedLines,
  verdict,
} from './wording';
import { printable } from '../../core/diagnostic';
import { DriftItem, driftSections } from '../drift/wording';
import { Change, Review, Risk } from '../types';
import { USAGE_HEADING, usageLines } from '../usage/wording';

type Colors = ReturnType<typeof picocolors.createColors>;

/** Reviews for a terminal. */
export function reviewsAsText(reviews: readonly Review[], color: boolean): string {
  const colors = picocolors.createColors(color);
  const blocks = reviews.flatMap((review) => blocksOf(review, colors));
  if (reviews.length !== 1) blocks.push([colors.bold(`All clusters: ${verdict(reviews)}`)]);
  blocks.at(-1)?.unshift(...unrenderedLines(reviews).map(colors.dim));
  return `${blocks.map((lines) => lines.join('\n')).join('\n\n')}\n`;
}

function blocksOf(review: Review, colors: Colors): string[][] {
  const { cluster, risks, upgrade, changes, rendered = [], notes } = review;
  const block = (heading: string, lines: string[]) =>
    lines.length > 0 ? [[colors.bold(printable(heading)), ...lines]] : [];
  const indented = (lines: readonly string[]) => lines.map((line) => `  ${printable(line)}`);
  const listing = (members: readonly Change[]) => groupSimilar(members).flatMap((group) => changeLines(group, colors));
  return [
    ...(cluster === undefined ? [] : [[colors.bold(colors.underline(`Cluster ${printable(cluster)}`))]]),
    ...block(
      'Destructive',
      risks.flatMap((risk) => riskLines(risk, colors)),
    ),
    ...block(
      ATTENTION_HEADING,
      attentionEntries(review).flatMap((entry) => attentionLines(entry, colors)),
    ),
    ...driftSections(review).flatMap(([heading, items]) =>
      block(
        heading,
        items.flatMap((item) => driftLines(item, colors)),
      ),
    ),
    ...(upgrade ? [[colors.bold(printable(upgradeTitle(upgrade))), ...indented(upgradeLines(upgrade))]] : []),
    ...byAction(changes).flatMap(([action, members]) => block(HEADINGS[action], listing(members))),
    ...block('Rendered objects', listing(rendered)),
    ...block(USAGE_HEADING, indented(usageLines(review))),
    ...block('Not seen', indented(notes)),
    [colors.bold(summary(review))],
  ];
}

function riskLines({ id, subject, message, accepted }: Risk, colors: Colors): string[] {
  return [
    `  ${(accepted ? colors.yellow : colors.red)(`x ${printable(subject)}`)}`,
    `      ${printable(message)}`,
    `      ${accepted ? colors.dim(`accepted: ${id}`) : colors.cyan(`--accept ${id}`)}`,
  ];
}

function attentionLines({ label, subject, message, names }: AttentionEntry, colors: Colors): string[] {
  const shown =
    names.length > MOST_NAMES_SHOWN
      ? [colors.dim('The formats markdown, html and json list the names.')]
      : names.map(printable);
  return [
    `  ${colors.yellow(`* ${printable(subject)}`)} ${colors.dim(`(${label})`)}`,
    ...[printable(message), ...shown].map((line) => `      ${line}`),
  ];
}

function driftLines({ title, fields, sentences, remedies }: DriftItem, colors: Colors): string[] {
  const advice = remedies.flatMap(({ advice: text, command }) => [
    text,
    ...(command ? [`  ${colors.cyan(printable(command))}`] : []),
  ]);
  const details = [...[...fields, ...sentences].map(printable), ...advice];
  return [`  ${colors.magenta(`! ${printable(title)}`)}`, ...details.map((line) => `      ${line}`)];
}

function changeLines(group: readonly Change[], colors: Colors): string[] {
  const [change] = group;
  const paints: Record<string, (text: string) => string> = {
    '+': colors.green,
    '-': colors.red,
    '~': colors.yellow,
    '!': colors.magenta,
  };
  const painted = (line: string) => paints[line[0]](printable(line));
  const title = (each: Change) => {
    const origin = originOf(each);
    return `  ${painted(`${SIGNS[each.action]} ${titleOf(each)}`)}${origin ? colors.dim(` (${printable(origin)})`) : ''}`;
  };
  const details = [
    ...groupLeadIn(group),
    ...fieldsAsWritten(change).flatMap(fieldLines).map(painted),
    ...remarks(change).map(printable),
    ...(change.command ? [`To remove it: ${colors.cyan(printable(change.command))}`] : []),
  ];
  return [...group.map(title), ...details.map((line) => `      ${line}`)];
}
