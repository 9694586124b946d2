import { SCRIPT, STYLE } from './html-assets';
import { upgradeLines, upgradeTitle } from './upgrade-lines';
import {
  ATTENTION_HEADING,
  attentionEntries,
  AttentionEntry,
  fieldsAsWritten,
  MOST_NAMES_SHOWN,
  byAction,
  HEADINGS,
  originOf,
  remarks,
  shown,
  summary,
  titleOf,
  unrenderedLines,
  verdict,
} from './wording';
import { graphSvg } from '../graph/svg';
import { htmlPage, text } from '../html-page';
import { hasChanges, unacceptedRisks } from '../verdict';
import { DriftItem, driftSections } from '../drift/wording';
import { ACTIONS, Change, FieldChange, Review, Risk } from '../types';
import { USAGE_HEADING, usageLines } from '../usage/wording';

// More would bury the list; the reader can open each one.
const MOST_OPEN = 30;

/** Reviews as one page that needs no network. */
export function reviewsAsHtml(reviews: readonly Review[]): string {
  const isStopped = reviews.some((review) => unacceptedRisks(review).length > 0 || review.uncompared);
  const mood = isStopped
    ? 'stop'
    : reviews.some(({ attention, drift }) => attention.length > 0 || drift?.length)
      ? 'look'
      : 'go';
  const changes = reviews.flatMap((review) => [...review.changes, ...(review.rendered ?? [])]);
  const body = `${changes.length > 0 ? filterBar(changes) : ''}
<main>
${unrenderedLines(reviews)
  .map((line) => `<p>${line}</p>\n`)
  .join('')}${reviews.map(reviewSection).join('\n')}
</main>`;
  return htmlPage({ title: 'Cozystack review', verdict: verdict(reviews), mood, style: STYLE, script: SCRIPT, body });
}

function filterBar(changes: readonly Change[]): string {
  const switches = byAction(changes).map(
    ([action, members]) =>
      `<label class="${action}"><input type="checkbox" value="${action}" checked> ${members.length} ${action}</label>`,
  );
  const search = '<input id="search" type="search" placeholder="Filter by name, package or field" aria-label="Filter">';
  return `<div id="filter">${search}${switches.join('')}<output id="count" aria-live="polite"></output></div>`;
}

function reviewSection(review: Review): string {
  const { cluster, risks, upgrade, changes, rendered = [], notes } = review;
  const part = (heading: string, content: string, name = '') =>
    content && `<section class="${name}"><h3>${text(heading)}</h3>${content}</section>`;
  const list = (lines: readonly string[]) =>
    lines.length > 0 ? `<ul>${lines.map((line) => `<li>${text(line)}</li>`).join('')}</ul>` : '';
  const listing = (members: readonly Change[]) =>
    members
      .map((change, index) =>
        changeElement(change, members.length <= MOST_OPEN || (index < MOST_OPEN && change.writer !== 'operator')),
      )
      .join('\n');
  return [
    '<article>',
    cluster === undefined ? '' : `<h2>Cluster ${text(cluster)}</h2>`,
    `<p class="summary">${text(summary(review))}</p>`,
    part('Destructive', risks.map(riskElement).join('\n')),
    part(ATTENTION_HEADING, attentionEntries(review).map(attentionElement).join('\n')),
    ...driftSections(review).map(([heading, items]) => part(heading, items.map(driftElement).join('\n'))),
    upgrade ? part(upgradeTitle(upgrade), list(upgradeLines(upgrade))) : '',
    part(USAGE_HEADING, list(usageLines(review))),
    part('Not seen', list(notes)),
    ...byAction(changes).map(([action, members]) => part(HEADINGS[action], listing(members), 'listing')),
    part('Rendered objects', listing(rendered), 'listing'),
    part('Packages', graphElement(review)),
    '</article>',
  ]
    .filter(Boolean)
    .join('\n');
}

function riskElement({ id, subject, message, accepted }: Risk): string {
  const action = accepted ? `Accepted: <code>${id}</code>` : `<code>--accept ${id}</code>`;
  return `<div class="risk${accepted ? ' accepted' : ''}"><strong>${text(subject)}</strong><p>${text(message)}</p>${action}</div>`;
}

function attentionElement({ label, subject, message, names }: AttentionEntry): string {
  const head = `<strong>${text(subject)}</strong> <span class="badge">${text(label)}</span>`;
  return `<div class="attention look">${head}<p>${text(message)}</p>${namesElement(names)}</div>`;
}

function driftElement({ title, fields, sentences, remedies }: DriftItem): string {
  const code = (line: string) => `<code>${text(line)}</code>`;
  const advice = remedies.map(({ advice: line, command }) => text(line) + (command ? `<br>${code(command)}` : ''));
  const paragraphs = [...fields.map(code), ...sentences.map(text), ...advice].map((line) => `<p>${line}</p>`);
  return `<div class="attention look"><strong>${text(title)}</strong>${paragraphs.join('')}</div>`;
}

function namesElement(names: readonly string[]): string {
  const list = names.length > 0 ? `<p class="name">${text(names.join(', '))}</p>` : '';
  return names.length > MOST_NAMES_SHOWN
    ? `<details class="names"><summary>${names.length} names</summary>${list}</details>`
    : list;
}

function changeElement(change: Change, isOpen: boolean): string {
  const { action, command, risks, readers = [] } = change;
  const fields = fieldsAsWritten(change);
  const head = [
    `<span class="badge ${action}">${action}</span> <span class="name">${text(titleOf(change))}</span>`,
    `<span class="origin">${text(originOf(change) ?? '')}</span>`,
    risks.length > 0 ? '<span class="badge destructive">destructive</span>' : '',
  ].join(' ');
  const body = [
    fields.length > 0
      ? `<table><tr><th>Field</th><th>Before</th><th>After</th></tr>${fields.map(fieldRow).join('')}</table>`
      : '',
    ...remarks(change).map((line) => `<p>${text(line)}</p>`),
    readers.length > MOST_NAMES_SHOWN ? namesElement(readers) : '',
    command ? `<p>To remove it: <code>${text(command)}</code></p>` : '',
  ].join('');
  const data = `class="change" data-action="${action}" data-package="${text(change.package ?? '')}"`;
  if (!body) return `<div ${data}><div class="head">${head}</div></div>`;
  return `<details ${data}${isOpen || risks.length > 0 ? ' open' : ''}><summary class="head">${head}</summary>${body}</details>`;
}

function fieldRow({ path, before, after, lines }: FieldChange): string {
  const side = (sign: string, value: unknown) => {
    if (!lines) return value === undefined ? '' : text(shown(value, Infinity));
    return lines.flatMap((line) => (line[0] === sign ? text(line.slice(2)) : [])).join('\n');
  };
  return `<tr><td>${text(path)}</td> <td class="before">${side('-', before)}</td> <td class="after">${side('+', after)}</td></tr>`;
}

function graphElement(review: Review): string {
  const graph = hasChanges(review) ? review.graph() : undefined;
  if (!graph?.nodes.length) return '';
  const marks = new Map<string | undefined, string>();
  for (const { package: name, kind, action, risks } of review.changes) {
    const mark = risks.length > 0 ? 'destructive' : kind === 'Package' ? action : (marks.get(name) ?? 'changed');
    if (marks.get(name) !== 'destructive') marks.set(name, mark);
  }
  const legend = ['destructive', ...ACTIONS].map((mark) => `<span class="badge ${mark}">${mark}</span>`).join(' ');
  const picture = graphSvg(graph, { classOf: (node) => marks.get(node.package) });
  return `<p class="legend">${legend} Arrows point at what a package needs. Click a package to filter by it.</p><div class="graph">${picture}</div>`;
}
