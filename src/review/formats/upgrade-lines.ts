import { shown } from './wording';
import { groupBy } from '../../core/collections';
import { listed } from '../../core/wording';
import { SettingChange, Upgrade } from '../types';

const MOST_LISTED = 10;
const LONGEST_DEFAULT = 100;

/** The heading of an upgrade. */
export function upgradeTitle({ from, to }: Upgrade): string {
  return from === to ? `Changes within Cozystack ${to}` : `Cozystack ${from} to ${to}`;
}

/** What an upgrade brings, a line for each thing. */
export function upgradeLines({ migrations, packages, kinds, settings, images, workloads, notes }: Upgrade): string[] {
  const { first, last, run } = migrations ?? {};
  const numbers = first === last ? `Migration ${first}` : `Migrations ${first} to ${last}`;
  const short = (version = '(none)') => version.replace(/(sha256:[0-9a-f]{12})[0-9a-f]+/g, '$1');
  return [
    ...(migrations ? [run ? `${numbers} will run.` : `${numbers} will NOT run, because migrations are off.`] : []),
    ...notes,
    ...nameLines('Packages', packages),
    ...nameLines('Kinds', kinds),
    ...settingLines(settings),
    ...images.map(({ name, before, after }) => `Image ${name}: ${short(before)} -> ${short(after)}`),
    ...nameLines('Workloads', workloads),
  ];
}

function nameLines(what: string, groups: Readonly<Record<string, readonly string[]>> = {}): string[] {
  return Object.entries(groups).flatMap(([action, names]) =>
    // The section of what needs attention names every restart.
    names.length > 0 ? `${what} ${action}: ${listed(names, action === 'restarted' ? MOST_LISTED : undefined)}` : [],
  );
}

function settingLines(settings: readonly SettingChange[]): string[] {
  const ofKind = (kind: SettingChange['change']) => settings.filter(({ change }) => change === kind);
  const users = (verb: string, { applications }: SettingChange) =>
    applications.length > 0 ? ` (${verb} by ${listed(applications, MOST_LISTED)})` : '';
  const perOwner = (lead: string, kind: SettingChange['change']) =>
    Array.from(
      groupBy(ofKind(kind), ({ of }) => of),
      ([of, changes]) => `${lead} of ${of}: ${listed(changes.map((each) => each.path + users('set', each)))}`,
    );
  return [
    ...ofKind('default').map((each) => {
      const [old, now] = [each.before, each.after].map((value) => shown(value, LONGEST_DEFAULT));
      return `Default of ${each.of} ${each.path}: ${old} -> ${now}${users('taken', each)}`;
    }),
    ...perOwner('Retired keys', 'retired'),
    ...ofKind('retired-values').map(
      (each) => `Retired values of ${each.of} ${each.path}: ${shown(each.before)}${users('set', each)}`,
    ),
    ...perOwner('New keys', 'added'),
  ];
}
