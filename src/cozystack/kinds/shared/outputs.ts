import { OutputSource } from '../../kind-description';
import { isMap, JsonMap, mapAt, valueAt } from '../../../core/json';

// Building blocks for `outputs`.

/** The address of a Service. It leaves out the cluster's domain, which a team's own chart does not know. */
export function serviceHost({ namespace }: OutputSource, service: string): string {
  return `${service}.${namespace}.svc`;
}

/** The address of the Service that is named after the release, with a suffix. */
export const releaseService =
  (suffix = '') =>
  (app: OutputSource) =>
    serviceHost(app, app.releaseName + suffix);

/** The name of the Secret that is named after the release, with a suffix. */
export const releaseSecret = (suffix: string) => (app: OutputSource) => app.releaseName + suffix;

/** The value of `host`, or else the release's name under the tenant's domain. */
export const releaseHost = (app: OutputSource) => app.publicHost((domain) => `${app.releaseName}.${domain}`);

/** Whether more than one instance runs. */
export const hasReplicas = (app: OutputSource) => app.relyOn('the replicas', (values) => Number(values.replicas) > 1);

/** The key under which a shared Secret holds a user's password. */
export const userKey = (app: OutputSource, user: string) => app.user(user);

/** The name of a user's own Secret. */
export const userSecret = (app: OutputSource, user: string) => `${app.releaseName}-user-${app.user(user)}`;

/** The name of the Secret with all passwords, for a chart that creates it only if there are users. */
export function secretOfUsers(app: OutputSource): string {
  const hasUsers = (values: JsonMap) => usersIn(values).length > 0;
  app.require('the users', hasUsers, 'has no users, and so no credentials', 'Declare a user under users first.');
  return `${app.releaseName}-credentials`;
}

/** The users that the chart creates. Helm drops one whose entry is null. */
export function usersIn(values: JsonMap): string[] {
  return Object.keys(mapAt(values, ['users'])).filter((user) => isMap(valueAt(values, ['users', user])));
}
