import { GeneratedFile } from './generated-file';
import { CRD } from '../../src/object-kinds/rows';
import { loadProject, PROJECT_FILES } from '../../src/object-kinds/table';
import { TRIGGERS } from '../../src/object-kinds/triggers';
import { ChangeRule, KindEntry, Project } from '../../src/object-kinds/types';

const INTRODUCTION = `# Object kinds

Growing the claim template of a StatefulSet looks harmless, and the API server rejects it. This table holds such facts
for Kubernetes and for the operators that Cozystack ships. [\`diff\`](review.md) uses it to find destructive changes, and
[\`check\`](checks.md) reports what it refuses as \`object-refused\`, or as the warning \`object-doubtful\`.

- A kind that is not listed counts as holding data, so deleting it is destructive.
- In every kind that holds data, listed or not, these are destructive too: a smaller size, another storage class, and
  \`persistence.enabled\` going from \`true\` to \`false\`. They are found by the names of their fields.
- **Source** links to the file that shows the fact. _CRD_ is the CustomResourceDefinition that Cozystack ships.
  _Precaution_ marks a change that we did not find refused anywhere, and that we still ask you to accept.
- \`*\` in a field stands for any key or item.
- For nearly every listed kind, a name must be a DNS subdomain: \`audit-log\`, and not \`Audit_Log\`.
- The table is not a copy of each webhook. An object that passes can still be refused for another reason.
- Each section names the version that was read. It is the one in Cozystack v1.6.2, except for Piraeus, of which
  Cozystack ships v2.10.2, and for Kubernetes, which you choose.`;

/** The reference page of the table of object kinds. */
export function objectKindsPage(): GeneratedFile[] {
  const sections = Object.keys(PROJECT_FILES).map(loadProject).flatMap(projectSection);
  return [{ path: 'docs/object-kinds.md', text: [INTRODUCTION, ...sections].join('\n\n') }];
}

function projectSection(project: Project): string[] {
  const groups = Object.entries(project.groups).map(([group, entry]) => ({ ...entry, group: code(group || 'v1') }));
  const settings = groups.flatMap(({ group, kinds, settings: names }) => {
    if (names === 'all') return `- Every ${kinds ? 'other ' : ''}kind of ${group}`;
    return names ? `- In ${group}: ${names.join(', ')}` : [];
  });
  return [
    `## ${project.name}`,
    `From [${project.repository}](https://github.com/${project.repository}/tree/${project.version}) at ${project.version}.`,
    ...(settings.length > 0 ? ['These hold no data, and have no rules:', settings.join('\n')] : []),
    ...groups.flatMap(({ group, kinds = {} }) =>
      Object.entries(kinds).flatMap(([kind, entry]) => [`### ${kind} (${group})`, ...kindSection(entry, project)]),
    ),
  ];
}

function kindSection({ holds, holdsOnlyWith, changes = [], refusals = [] }: KindEntry, project: Project): string[] {
  const condition = holdsOnlyWith ? `Where ${code(holdsOnlyWith)} is set, deleting` : 'Deleting';
  const changeRow = ({ fields, when, only, kind, outcome, source }: ChangeRule) => {
    const trigger = [TRIGGERS[when].words, only?.where].filter(Boolean).join(', ');
    return `| ${fields.map(code).join(', ')} | ${trigger} | ${code(kind)} | ${outcome} | ${link(source, project)} |`;
  };
  const header = ['| Field | When it | Risk | Outcome | Source |', '|---|---|---|---|---|'];
  return [
    holds ? `${condition} it loses ${holds}.` : 'It holds no data.',
    changes.length > 0 ? [...header, ...changes.map(changeRow)].join('\n') : '',
    refusals.length > 0 ? 'Refused:' : '',
    refusals.map(({ what, source }) => `- ${what} (${link(source, project)}).`).join('\n'),
  ].filter(Boolean);
}

function link(source: string | undefined, { repository, version }: Project): string {
  if (source === undefined || source === CRD) return source ?? 'Precaution';
  return `[${source.split('/').at(-1)}](https://github.com/${repository}/blob/${version}/${source})`;
}

function code(text: string): string {
  return `\`${text}\``;
}
