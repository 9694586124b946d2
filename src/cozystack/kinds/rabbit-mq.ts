import { undeclaredUsers } from './shared/databases';
import { usersAndGrants } from './shared/names';
import { releaseSecret, releaseService } from './shared/outputs';
import { KindDescription, OutputSource } from '../kind-description';
import { kebabCase } from '../../core/kebab-case';

const secretOf = (app: OutputSource, user: string) => `${app.releaseName}-${kebabCase(app.user(user))}-credentials`;

/** Mirrors packages/apps/rabbitmq. */
export const description: KindDescription = {
  kind: 'RabbitMQ',
  summary: 'A RabbitMQ cluster with its users and virtual hosts.',
  manualPage: 'applications/rabbitmq',
  derivedNames: (values, release) => usersAndGrants(values, 'vhosts', release, kebabCase),
  neededKeys: ['resourcesPreset', 'version'],
  doubts: (values) => undeclaredUsers(values, 'vhosts'),

  outputs: {
    port: { doc: 'The port of AMQP.', port: 5672 },
    host: { doc: 'The in-cluster host name of the brokers.', text: releaseService() },
    credentials: {
      doc: 'The Secret of the user that the operator creates: `username` and `password`.',
      secret: releaseSecret('-default-user'),
    },
    credentialsOf: { doc: "A user's Secret: `username` and `password`.", perUser: true, secret: secretOf },
    passwordOf: {
      doc: "A user's password, as an environment variable for a container.",
      perUser: true,
      secret: secretOf,
      key: 'password',
    },
  },

  fieldDocs: {
    vhosts: 'The virtual hosts, by name.',
  },
};
