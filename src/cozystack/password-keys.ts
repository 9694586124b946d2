import { Application, releaseNameOf } from './applications';
import { Cluster } from './cluster';
import { describeKind } from './describe-kind';
import { userKey, usersIn } from './kinds/shared/outputs';
import { isMap } from '../core/json';

/** The keys of a Secret, if it is the one in which an application keeps each user's password under that user's name. */
export function passwordKeys(secret: string, application: Application, { kinds }: Cluster): string[] {
  const kind = kinds.get(application.kind);
  if (!kind || secret !== `${releaseNameOf(application, kind)}-credentials`) return [];
  const outputs = Object.values(describeKind(application.kind).outputs ?? {});
  const isByUser = outputs.some((output) => 'key' in output && output.key === userKey);
  return isByUser && isMap(application.values) ? usersIn(application.values) : [];
}
