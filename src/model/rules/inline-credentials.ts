import { ApplicationKind } from '../../catalog/types';
import { Fault } from '../../core/diagnostic';
import { formatPath, Path } from '../../core/json';
import { schemaAt } from '../../core/schema';
import { credentialsIn } from '../../core/secrets/places';
import { Application, describeApplication } from '../../cozystack/applications';

/** Credentials in an application's own values: those that `sync` would refuse to commit. No message shows one. */
export function inlineCredentials(application: Application, kind: ApplicationKind): Fault[] {
  return credentialsIn(application.values).map((path) => ({
    code: 'inline-password',
    path,
    message: `${describeApplication(application)}: ${formatPath(path)} is written into the manifests in clear text`,
    next: keepOutOfManifests(kind, path),
  }));
}

function keepOutOfManifests({ schema, package: source }: ApplicationKind, path: Path): string {
  const outer = schemaAt(schema, path.slice(0, -1));
  if (source?.startsWith('cozystack.') && path.length === 3 && path[0] === 'users') {
    const how = outer?.required?.includes('password') ? 'Write password: ""' : `Leave it out, as in ${path[1]}: {}`;
    return `${how}, and the chart generates a password and keeps it in a Secret. In a program, passwordOf() or credentials refers to that Secret.`;
  }
  const others = ['useSystemBucket', 's3CredentialsSecret'].filter((key) => outer?.properties?.[key]);
  return others.length > 0
    ? `Set ${others.join(' or ')} in its place.`
    : 'Anyone who can read the repository or the HelmRelease can read this value. Encrypt it with SOPS in a fleet, or waive inline-password.';
}
