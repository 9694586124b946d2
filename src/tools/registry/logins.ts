import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import * as path from 'node:path';
import { DiagnosticError } from '../../core/diagnostic';
import { isMap, JsonMap, mapAt } from '../../core/json';
import { readText } from '../../core/text-file';
import { runProgram } from '../process';

/** The name of Docker Hub in a reference. */
export const DOCKER_HUB = 'docker.io';
const DOCKER_HUB_ALIASES = [DOCKER_HUB, 'index.docker.io', 'registry-1.docker.io', 'registry.hub.docker.com'];
const DOCKER_HUB_KEY = 'https://index.docker.io/v1/';

/** What a user has stored for a registry. With no field, it stands for an anonymous request. */
export interface Login {
  readonly username?: string;
  readonly password?: string;
  /** An OAuth 2 refresh token, which the registry's token service exchanges for an access token. */
  readonly identityToken?: string;
  /** An access token, which goes to the registry as it is. */
  readonly registryToken?: string;
}

/** A repository, with the host of its registry. */
export interface RepositoryName {
  /** The host, with its port. */
  readonly registry: string;
  readonly repository: string;
}

/**
 * The logins to try for a repository: those of `docker login` or `oras login`, then those of `helm registry login`.
 * A file is read, and a credential helper run, only once the logins before it have been refused.
 * @param onProblem told of a file or a helper that cannot be used. It matters only if no other login works.
 */
export async function* loginsFor(name: RepositoryName, onProblem: (problem: string) => void): AsyncGenerator<Login> {
  const dockerFile = path.join(process.env.DOCKER_CONFIG || path.join(homedir(), '.docker'), 'config.json');
  const ofDocker = await loginsIn(dockerFile, name, onProblem);
  yield* ofDocker;
  yield* await loginsIn(helmRegistryConfig(), name, onProblem);
  // oras does not read Helm's file, so an expired login in it must not bar a public repository.
  if (ofDocker.length === 0) yield {};
}

/** Mirrors Helm's pkg/helmpath. */
function helmRegistryConfig(): string {
  const { HELM_REGISTRY_CONFIG, HELM_CONFIG_HOME, XDG_CONFIG_HOME, APPDATA = '' } = process.env;
  const ofUser = path.join(homedir(), process.platform === 'darwin' ? 'Library/Preferences' : '.config');
  const home =
    HELM_CONFIG_HOME || path.join(XDG_CONFIG_HOME || (process.platform === 'win32' ? APPDATA : ofUser), 'helm');
  return HELM_REGISTRY_CONFIG || path.join(home, 'registry', 'config.json');
}

async function loginsIn(file: string, name: RepositoryName, onProblem: (problem: string) => void): Promise<Login[]> {
  const config = readConfig(file, onProblem);
  const [auths, helpers] = [mapAt(config, ['auths']), mapAt(config, ['credHelpers'])];
  const [keys, [helperKey]] = [keysFor(auths, name), keysFor(helpers, name)];
  const helper = helperKey === undefined ? config.credsStore : helpers[helperKey];
  const server = hostOf(name.registry) === DOCKER_HUB ? DOCKER_HUB_KEY : name.registry;
  const stored = helper ? await askHelper(`docker-credential-${helper}`, [server, helperKey, ...keys], onProblem) : {};
  return [stored, ...keys.map((key) => loginOf(mapAt(auths, [key])))].filter(
    (login) => login.username || login.password || login.identityToken || login.registryToken,
  );
}

function readConfig(file: string, onProblem: (problem: string) => void): JsonMap {
  try {
    const config: unknown = existsSync(file) ? JSON.parse(readText(file).trim() || '{}') : {};
    return isMap(config) ? config : {};
  } catch (error) {
    // The parser's own message quotes the file, and so perhaps a password.
    onProblem(
      `${file} cannot be read: ${error instanceof DiagnosticError ? error.diagnostics[0].message : 'it is not JSON'}`,
    );
    return {};
  }
}

/**
 * The keys that name a registry, the best first. Docker and oras ignore a key's scheme and path, as in
 * `https://example.com/v2/`. A path that leads to the repository, as Podman writes it, is preferred.
 */
function keysFor(entries: JsonMap, { registry, repository }: RepositoryName): string[] {
  const fit = (key: string) => {
    const folder = key.replace(/^(?:https?:\/\/)?[^/]*\/*|\/+$/g, '');
    if (folder && `${repository}/`.startsWith(`${folder}/`)) return 2 + folder.length;
    return key === registry || key === DOCKER_HUB_KEY ? 2 : Number(!folder);
  };
  return Object.keys(entries)
    .filter((key) => hostOf(key) === hostOf(registry))
    .sort((a, b) => fit(b) - fit(a));
}

function hostOf(key: string): string {
  const [host] = key
    .toLowerCase()
    .replace(/^https?:\/\//, '')
    .split('/');
  return DOCKER_HUB_ALIASES.includes(host) ? DOCKER_HUB : host;
}

function loginOf(entry: JsonMap): Login {
  const text = (key: string) => (entry[key] ? String(entry[key]) : undefined);
  const decoded = /^([^:]*):(.*)$/s.exec(Buffer.from(text('auth') ?? '', 'base64').toString());
  const [username, password] = decoded ? decoded.slice(1) : [text('username'), text('password')];
  return { username, password, identityToken: text('identitytoken'), registryToken: text('registrytoken') };
}

/** A helper knows a login by the very text that it was stored under, so each spelling of the registry is asked for. */
async function askHelper(
  program: string,
  servers: readonly (string | undefined)[],
  onProblem: (problem: string) => void,
): Promise<Login> {
  try {
    for (const server of new Set(servers.filter(Boolean))) {
      const { ok, stdout } = await runProgram(program, ['get'], { input: server });
      if (ok) {
        const { Username, Secret } = JSON.parse(stdout.toString());
        return loginOf(Username === '<token>' ? { identitytoken: Secret } : { username: Username, password: Secret });
      }
      if (!stdout.includes('credentials not found')) onProblem(`"${program} get" fails for ${server}`);
    }
  } catch (error) {
    // What a helper prints is never shown, because it may be the login.
    onProblem(error instanceof DiagnosticError ? error.diagnostics[0].message : `${program} does not answer in JSON`);
  }
  return {};
}
