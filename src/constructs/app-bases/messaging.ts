import type { EnvValue, ISecret } from 'cdk8s-plus-28';
import { ApplicationBase } from './application-base';
import { kebabCase } from '../../core/kebab-case';

/** Mirrors packages/apps/kafka. */
export abstract class KafkaBase extends ApplicationBase {
  /** The port without TLS. */
  public readonly port: number = 9092;

  /** The port with TLS. */
  public readonly tlsPort: number = 9093;

  /** The bootstrap Service, inside the cluster. */
  public get host(): string {
    return this._serviceHost(`${this.releaseName}-kafka-bootstrap`);
  }

  /** The Secret whose `ca.crt` signs the brokers' certificates. */
  public get clusterCa(): ISecret {
    return this._secret(`${this.releaseName}-cluster-ca-cert`);
  }
}

/** Mirrors packages/apps/nats. */
export abstract class NatsBase extends ApplicationBase {
  /** The port for clients. */
  public readonly port: number = 4222;

  /** The servers, inside the cluster. */
  public get host(): string {
    return this._serviceHost(this.releaseName);
  }

  /** The Secret that has each user's password under the user's name. */
  public get credentials(): ISecret {
    return this._secretOfUsers(`${this.releaseName}-credentials`);
  }

  /** A user's password, for a container's environment. */
  public passwordOf(user: string): EnvValue {
    const key = this._user(user);
    return this.credentials.envValue(key);
  }
}

/** Mirrors packages/apps/rabbitmq. */
export abstract class RabbitMQBase extends ApplicationBase {
  /** The port of AMQP. */
  public readonly port: number = 5672;

  /** The brokers, inside the cluster. */
  public get host(): string {
    return this._serviceHost(this.releaseName);
  }

  /** The Secret of the user that the operator creates: `username` and `password`. */
  public get credentials(): ISecret {
    return this._secret(`${this.releaseName}-default-user`);
  }

  /** A user's Secret: `username` and `password`. */
  public credentialsOf(user: string): ISecret {
    return this._secret(`${this.releaseName}-${kebabCase(this._user(user))}-credentials`);
  }

  /** A user's password, for a container's environment. */
  public passwordOf(user: string): EnvValue {
    return this.credentialsOf(user).envValue('password');
  }
}
