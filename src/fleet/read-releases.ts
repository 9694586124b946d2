import * as path from 'node:path';
import { innerPath, isOciRepositoryUrl, isUrl } from './addresses';
import { ChartPatch, ExtraTemplate, Located, ReleaseDefinition, RepositoryDefinition } from './definition';
import { Layers, mergeLocated, withLocation } from './layers';
import { SettingReader } from './setting-reader';
import { unique } from '../core/collections';
import { parseDuration } from '../core/duration';
import { isMap } from '../core/json';
import { isDnsLabel, MAX_RELEASE_NAME_LENGTH } from '../core/names';
import { didYouMean, shortlist } from '../core/suggest';
import { isEncrypted } from '../core/ciphertext';
import { withoutEndSlash } from '../tools/chart-names';

const LABEL_RULE = 'Use lowercase letters, digits and inner dashes';

const ADDRESSES = {
  helm: { holds: (url: string) => isUrl(url, 'https', 'http'), form: 'https://host/path' },
  oci: { holds: isOciRepositoryUrl, form: 'oci://host/path' },
  git: { holds: (url: string) => isUrl(url, 'https', 'http', 'ssh'), form: 'https://host/path or ssh://host/path' },
} as const;

/** A cluster's repositories by name. A faulty one has no definition, but its name is known. */
export function readRepositories(all: Layers, reader: SettingReader): Map<string, RepositoryDefinition | undefined> {
  return new Map(all.keys().map((name) => [name, readRepository(name, all.at(name), reader)]));
}

function readRepository(name: string, setting: Layers, reader: SettingReader): RepositoryDefinition | undefined {
  const subject = `the repository ${name}`;
  if (!isDnsLabel(name))
    return reader.refuse(setting, 'invalid-name', `${subject} has an invalid name`, `${LABEL_RULE}.`);
  const kinds = (['helm', 'oci', 'git'] as const).filter((each) => setting.at(each).isSet);
  if (kinds.length !== 1) {
    const message = `${subject} has ${kinds.length === 0 ? 'no address' : kinds.join(' and ')}`;
    return reader.refuse(setting, 'repository-kind', message, 'Set exactly one of helm, oci and git.');
  }
  const [kind] = kinds;
  for (const [key, owner] of [
    ['ref', 'git'],
    ['insecure', 'oci'],
  ]) {
    if (kind === owner || !setting.at(key).isSet) continue;
    reader.refuse(
      setting.at(key),
      'repository-kind',
      `${subject} has ${key}, which applies only to ${owner} repositories`,
      `Remove ${key}.`,
    );
  }
  const { holds, form } = ADDRESSES[kind];
  const next = `Write it as ${form}. Credentials go in the Secret that secretName names.`;
  const url = reader.checked(setting.at(kind), `the address of ${subject}`, holds, next);
  if (!url) return undefined;
  const repository = {
    name,
    kind,
    url: withoutEndSlash(url),
    // Not merged: a shared tag would beat a cluster's branch.
    ref: setting.at('ref').value<Record<string, string>>(),
    insecure: setting.at('insecure').value<boolean>() ?? false,
    secretName: reader.objectName(setting.at('secretName'), `the secretName of ${subject}`),
    interval: reader.checked(
      setting.at('interval'),
      `the interval of ${subject}`,
      (text) => (parseDuration(text) ?? 0) > 0,
      'Use a duration such as 10m.',
    ),
  };
  return withLocation(repository, () => setting.locate([kind]));
}

/** A cluster's enabled releases. */
export function readReleases(
  all: Layers,
  repositories: ReadonlyMap<string, RepositoryDefinition | undefined>,
  reader: SettingReader,
): ReleaseDefinition[] {
  const enabled = all.keys().filter((name) => all.at(name).at('enabled').value<boolean>() !== false);
  const namespaces = new Map(enabled.map((name) => [name, all.at(name).at('namespace').value<string>() ?? '']));
  for (const name of all.keys().filter((each) => !namespaces.has(each) && !all.at(each).at('repository').isSet)) {
    const message = `the release ${name} has enabled: false, but no release of that name is declared`;
    reader.refuse(all.at(name), 'unknown-name', message, didYouMean(name, shortlist(name, enabled)));
  }
  const declared = enabled.filter((each) => all.at(each).at('repository').isSet);
  return enabled.flatMap((name) => {
    const setting = all.at(name);
    const subject = `the release ${name}`;
    if (!isDnsLabel(name) || name.length > MAX_RELEASE_NAME_LENGTH) {
      const next = `${LABEL_RULE}, at most ${MAX_RELEASE_NAME_LENGTH} characters.`;
      return reader.refuse(setting, 'invalid-name', `${subject} has an invalid name`, next) ?? [];
    }
    if (!setting.at('repository').isSet && !setting.at('namespace').isSet) {
      const next =
        `${didYouMean(name, shortlist(name, declared), '')} A new release needs repository and namespace.`.trim();
      return reader.refuse(setting, 'unknown-name', `there is no release ${name} to change`, next) ?? [];
    }
    if (!reader.require(setting, subject, 'repository', 'namespace')) return [];
    const repositoryName = setting.at('repository').value() as string;
    if (!repositories.has(repositoryName)) {
      const next = didYouMean(
        repositoryName,
        shortlist(repositoryName, repositories),
        'Declare it under repositories.',
      );
      reader.refuse(
        setting.at('repository'),
        'unknown-name',
        `${subject} names the unknown repository ${repositoryName}`,
        next,
      );
    }
    const repository = repositories.get(repositoryName);
    const dependsOn = setting
      .at('dependsOn')
      .items()
      .flatMap((item) => readDependency(item, subject, all, namespaces, reader) ?? []);
    const release = {
      name,
      namespace:
        reader.checked(setting.at('namespace'), `the namespace of ${subject}`, isDnsLabel, `${LABEL_RULE}.`) ?? '',
      values: readValues(setting, reader),
      secretValuesFiles: setting
        .at('secretValuesFiles')
        .items()
        .map((item) => item.reference()),
      dependsOn: [...new Map(dependsOn.map((each) => [`${each.namespace}/${each.name}`, each])).values()],
      createNamespace: setting.at('createNamespace').value<boolean>(),
      removalPolicy: setting.at('removalPolicy').value<ReleaseDefinition['removalPolicy']>(),
      waivers: reader.waivers(setting.at('waive')),
      spec: setting.at('spec').merged().value,
      patches: setting
        .at('patches')
        .items()
        .flatMap((item) => readPatch(item, subject, reader) ?? []),
      extraTemplates: readTemplates(setting.at('extraTemplates'), subject, reader),
      locate: setting.locate.bind(setting),
    };
    return repository ? { ...release, repository, ...readChart(name, setting, repository, reader) } : [];
  });
}

function readChart(name: string, setting: Layers, repository: RepositoryDefinition, reader: SettingReader) {
  const [chart, version] = [setting.at('chart'), setting.at('version')];
  const what = `the chart of the release ${name}`;
  if (repository.kind === 'git') {
    const message = `the release ${name} has a version, which Flux ignores for a chart in Git`;
    if (version.isSet) reader.refuse(version, 'invalid-value', message, `Set the ref of ${repository.name}.`);
    const next = "Give the chart's folder inside the Git repository.";
    return { chart: reader.checked(chart, what, (text) => innerPath(text) !== undefined, next) ?? name };
  }
  const isName = (text: string) => /^\w[\w.-]*(?:\/\w[\w.-]*)*$/.test(text);
  const isRange = (text: string) => /^[\w^~<>=*][\w^~<>=*+.,| -]*$/.test(text);
  const next = 'Use a version, a range such as ^1.2.0, or latest.';
  return {
    chart: reader.checked(chart, what, isName, "Give the chart's name.") ?? name,
    version: reader.checked(version, `the version of the release ${name}`, isRange, next) ?? 'latest',
  };
}

function readDependency(
  item: Layers,
  subject: string,
  all: Layers,
  namespaces: ReadonlyMap<string, string>,
  reader: SettingReader,
) {
  const text = item.value() as string;
  const [, foreign, name = text] = /^([^/]+)\/([^/]+)$/.exec(text) ?? [];
  const namespace = foreign ?? namespaces.get(name);
  if (namespace !== undefined) return { name, namespace };
  const [state, next] = all.at(name).isSet
    ? ['is switched off', 'Enable both releases, or disable both.']
    : [
        'is unknown',
        `${didYouMean(name, shortlist(name, namespaces), '')} Write a release outside the fleet as namespace/name.`,
      ];
  return reader.refuse(item, 'unknown-name', `${subject} depends on ${name}, which ${state}`, next.trim());
}

/** In each layer the inline values win over the files, and a cluster's files win over shared inline values. */
function readValues(release: Layers, reader: SettingReader): Located {
  const ofFile = (item: Layers) => {
    const file = reader.mapFile(item);
    if (!isEncrypted(file?.value)) return file ?? [];
    return (
      reader.refuse(item, 'invalid-secret', `${item.value()} is encrypted`, 'List it under secretValuesFiles.') ?? []
    );
  };
  return mergeLocated(
    release
      .each()
      .flatMap((layer) => [
        ...layer.at('valuesFiles').items().flatMap(ofFile),
        ...[layer.at('values'), layer.at('spec').at('values')].flatMap((inline) =>
          isMap(inline.value()) ? inline.merged() : [],
        ),
      ]),
  );
}

function readPatch(item: Layers, subject: string, reader: SettingReader): ChartPatch | undefined {
  const [regex, replace, append] = ['regex', 'replace', 'append'].map((key) => item.at(key).value());
  const next = 'Give a path inside the chart, such as templates/service.yaml.';
  const given = reader.checked(
    item.at('file'),
    `the file of a patch of ${subject}`,
    (text) => Boolean(innerPath(text)),
    next,
  );
  const file = given && innerPath(given);
  if (!file) return undefined;
  if (regex !== undefined && replace !== undefined && append === undefined)
    return withLocation({ type: 'regex' as const, file, regex, replace }, () => item.locate());
  if (append !== undefined && regex === undefined && replace === undefined)
    return withLocation({ type: 'append' as const, file, append }, () => item.locate());
  const message = `a patch of ${subject} is neither a replacement nor an addition`;
  return reader.refuse(item, 'invalid-value', message, 'Set regex and replace, or append alone.');
}

function readTemplates(setting: Layers, subject: string, reader: SettingReader): ExtraTemplate[] {
  const templates = setting.items().flatMap((item) => {
    const content = reader.textFile(item)?.replaceAll('\r\n', '\n');
    const name = path.basename(item.reference().path);
    return content === undefined ? [] : withLocation({ name, content }, () => item.locate());
  });
  if (unique(templates.map((each) => each.name)).length < templates.length)
    reader.refuse(setting, 'invalid-value', `two extra templates of ${subject} have the same file name`, 'Rename one.');
  return templates;
}
