import * as path from 'node:path';
import {
  asFluxUrl,
  innerPath,
  isAgeRecipient,
  isBranchName,
  isGitRemote,
  isLocalRepository,
  isOciRepositoryUrl,
  isUrl,
} from './addresses';
import { ClusterDefinition, GitDefinition, Located, MirrorDefinition, SopsDefinition } from './definition';
import { Layers, mergeLocated, withLocation } from './layers';
import { readReleases, readRepositories } from './read-releases';
import { SettingReader } from './setting-reader';
import { unique } from '../core/collections';
import { isMap } from '../core/json';
import { isDnsLabel } from '../core/names';
import { show, showType } from '../core/sensitive';
import { DEFAULT_DECRYPTION_SECRET } from '../model/stage-files';

const NO_PASSWORD = 'The URL must not contain a password: use a credential helper or an SSH key.';

/** One cluster, from the shared settings with its own laid over them. */
export function readCluster(name: string, settings: Layers, reader: SettingReader): ClusterDefinition {
  if (!isDnsLabel(name)) {
    const next = 'Use lowercase letters, digits and inner dashes.';
    reader.refuse(settings, 'invalid-name', `a cluster has the name ${show(name)}`, next);
  }
  const filesOrInline = (items: Layers[], key: string) =>
    items.flatMap((item) => (isFileOrInline(item, key, reader) ? item : []));
  const objects = (key: string) =>
    filesOrInline(settings.at(key).items(), key).map((item) =>
      isMap(item.value()) ? item.merged() : item.reference(),
    );
  const installerValues = filesOrInline(settings.at('installerValues').each(), 'installerValues').flatMap(
    (item): Located | [] => (isMap(item.value()) ? item.merged() : (reader.mapFile(item) ?? [])),
  );
  const [cozystack, platformValues, clusterCa] = ['cozystack', 'platformValues', 'clusterCa'].map((key) =>
    settings.at(key),
  );
  const repositories = readRepositories(settings.at('repositories'), reader);
  const git = readGit(name, settings.at('git'), reader);
  if (git && repositories.get(git.sourceName)?.kind === 'git') {
    const message = `the repository ${git.sourceName} would replace the GitRepository from which Flux applies the cluster ${name}`;
    reader.refuse(
      settings.at('repositories').at(git.sourceName),
      'invalid-name',
      message,
      'Rename the repository, or set git.sourceName.',
    );
  }
  return {
    name,
    cozystack: cozystack.value()?.toLowerCase().endsWith('.json') ? cozystack.reference().path : cozystack.value(),
    mode: settings.at('mode').value<ClusterDefinition['mode']>(),
    variant: settings.at('variant').value(),
    applicationForm: settings.at('applicationForm').value<ClusterDefinition['applicationForm']>(),
    inputs: objects('inputs'),
    overrides: objects('overrides'),
    platformValues: platformValues.isSet ? platformValues.merged() : undefined,
    installerValues: installerValues.length > 0 ? mergeLocated(installerValues) : undefined,
    clusterCa: clusterCa.isSet ? clusterCa.reference() : undefined,
    rules: settings
      .at('rules')
      .items()
      .map((item) => item.reference()),
    waivers: reader.waivers(settings.at('waive')),
    git,
    sops: readSops(settings.at('sops'), reader),
    mirror: readMirror(settings.at('mirror'), reader),
    repositories: [...repositories.values()].flatMap((each) => each ?? []),
    releases: readReleases(settings.at('releases'), repositories, reader),
    locate: (at) => settings.locate(at),
  };
}

function isFileOrInline(item: Layers, key: string, reader: SettingReader): boolean {
  const value = item.value<unknown>();
  if (isMap(value) || (typeof value === 'string' && value !== '')) return true;
  return (
    reader.refuse(
      item,
      'invalid-value',
      `${key} holds ${showType(value)}`,
      'Give the path of a file, or write the content inline as a map.',
    ) ?? false
  );
}

function readGit(cluster: string, setting: Layers, reader: SettingReader): GitDefinition | undefined {
  if (!setting.isSet || !reader.require(setting, `git of the cluster ${cluster}`, 'url')) return undefined;
  const given = reader.checked(
    setting.at('url'),
    'git.url',
    (text) => isGitRemote(text) || isLocalRepository(text),
    `Use https://, ssh://, user@host:path or a folder. ${NO_PASSWORD}`,
  );
  const fluxUrl = reader.checked(
    setting.at('fluxUrl'),
    'git.fluxUrl',
    (text) => isUrl(text, 'https', 'http', 'ssh'),
    'Use https:// or ssh://. Credentials go in the Secret that secretName names.',
  );
  const branch = reader.checked(setting.at('branch'), 'git.branch', isBranchName, "Use a branch's name, such as main.");
  const folder = reader.checked(
    setting.at('path'),
    'git.path',
    (text) => innerPath(text) !== undefined,
    'Give a folder inside the repository, with / between its parts.',
  );
  if (!given) return undefined;
  const url = isGitRemote(given) ? given : path.resolve(setting.at('url').reference().path);
  const addressing = setting.each().filter((layer) => layer.at('url').isSet || layer.at('fluxUrl').isSet);
  return {
    url,
    fluxUrl: fluxUrl ?? asFluxUrl(url),
    inheritsFluxUrl: fluxUrl !== undefined && !addressing.at(-1)?.at('fluxUrl').isSet,
    branch: branch ?? 'main',
    path: innerPath(folder ?? `clusters/${cluster}`) ?? '',
    sourceName: reader.objectName(setting.at('sourceName'), 'git.sourceName') ?? 'fleet',
    secretName: reader.objectName(setting.at('secretName'), 'git.secretName'),
  };
}

function readSops(setting: Layers, reader: SettingReader): SopsDefinition {
  const recipients = setting
    .at('recipients')
    .items()
    .flatMap((item) => {
      const text = item.value() as string;
      // Not shown: the likeliest mistake is the private key.
      const [message, next] = [
        'a recipient is not a public age key',
        'Give the age1... line that age-keygen -y prints.',
      ];
      return isAgeRecipient(text) ? text : (reader.refuse(item, 'invalid-value', message, next) ?? []);
    });
  return {
    recipients: unique(recipients).sort(),
    secretName: reader.objectName(setting.at('secretName'), 'sops.secretName') ?? DEFAULT_DECRYPTION_SECRET,
  };
}

function readMirror(setting: Layers, reader: SettingReader): MirrorDefinition | undefined {
  if (!setting.isSet || !reader.require(setting, 'mirror', 'url')) return undefined;
  const url = reader.checked(
    setting.at('url'),
    'mirror.url',
    isOciRepositoryUrl,
    'Write it as oci://host/path, with no password.',
  );
  if (!url) return undefined;
  const mirror = {
    url: url.replace(/\/$/, ''),
    insecure: setting.at('insecure').value<boolean>() ?? false,
    secretName: reader.objectName(setting.at('secretName'), 'mirror.secretName'),
  };
  return withLocation(mirror, () => setting.locate(['url']));
}
