// What a fleet may call a repository, a branch or a key. These reach git, helm and sops as arguments, so none of the
// forms can begin with a dash or name a transport that runs a command.

const HOST = String.raw`(?:[A-Za-z0-9][\w.-]*|\[[0-9A-Fa-f:.]+\])`;
const USER = String.raw`(?:\w[\w.%+-]*@)?`;
const REST = String.raw`(?::\d+)?(?:/[^\s\p{Cc}]*)?`;
const SCP_LIKE = new RegExp(String.raw`^(${USER}(?![A-Za-z]:)${HOST}):(?![:-]|//)([^\s\p{Cc}]+)$`, 'u');

/** Whether text is a URL with one of these schemes, and with no password in it. */
export function isUrl(text: string, ...schemes: string[]): boolean {
  return new RegExp(`^(?:${schemes.join('|')})://${USER}${HOST}${REST}$`, 'u').test(text);
}

/** Whether text is the address of an OCI repository, with no tag or digest. */
export function isOciRepositoryUrl(text: string): boolean {
  return new RegExp(String.raw`^oci://${HOST}(?::\d+)?(?:/[a-z0-9][a-z0-9._-]*)*/?$`).test(text);
}

/** Whether git would take text for the path of a repository on this machine. */
export function isLocalRepository(text: string): boolean {
  return !/^-|\p{Cc}/u.test(text) && (!/^[^/]*:/.test(text) || /^[A-Za-z]:[\\/]/.test(text));
}

/** Whether text is an address that git can push to. */
export function isGitRemote(text: string): boolean {
  return isUrl(text, 'https', 'http', 'ssh', 'git') || /^file:\/\/\/\P{Cc}+$/u.test(text) || SCP_LIKE.test(text);
}

/** An address as Flux wants it: it does not take `user@host:path`. */
export function asFluxUrl(url: string): string {
  return url.replace(SCP_LIKE, (_, host: string, path: string) => `ssh://${host}/${path.replace(/^\//, '')}`);
}

/** A text that is equal for the ways to spell one repository: over HTTPS or SSH, or as a folder or its `file://` URL. */
export function repositoryKey(url: string): string {
  return asFluxUrl(url)
    .replace(/^\w+:\/\/(?:[^/@]*@)?/, '')
    .replace(/^[^/]+/, (host) => host.toLowerCase())
    .replace(/(?<!\/)\/+$/, '')
    .replace(/\.git$/, '');
}

/** Whether text can name a branch. Mirrors `git check-ref-format --branch`. */
export function isBranchName(text: string): boolean {
  return !/^[-/]|^(?:HEAD|@)$|[\p{Cc} ~^:?*[\\]|\.\.|@\{|\/\/|(?:^|\/)\.|\.lock(?:\/|$)|[/.]$/u.test(text);
}

/** A relative path without empty and `.` parts, or nothing where it could leave its folder or enter Git's own. */
export function innerPath(text: string): string | undefined {
  const parts = text.split('/').filter((part) => part !== '' && part !== '.');
  const isSafe = !/[\\:\p{Cc}]/u.test(text) && parts.every((part) => part !== '..' && !/^\.git$/i.test(part));
  return isSafe ? parts.join('/') : undefined;
}

/** Whether text is a public age key. */
export function isAgeRecipient(text: string): boolean {
  return /^age1[a-z0-9]{58,}$/.test(text);
}
