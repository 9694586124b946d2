import type { EnvValue, ISecret } from 'cdk8s-plus-28';
import { ApplicationBase } from './application-base';

/** Mirrors packages/apps/postgres. */
export abstract class PostgresBase extends ApplicationBase {
  /** The port of every host. */
  public readonly port: number = 5432;

  /** The primary, inside the cluster. */
  public get host(): string {
    return this._serviceHost(`${this.releaseName}-rw`);
  }

  /** The standbys, or the primary where there is only one instance. */
  public get readOnlyHost(): string {
    const hasStandby = this._relyOn('the replicas', (values) => Number(values.replicas) > 1);
    return this._serviceHost(`${this.releaseName}-${hasStandby ? 'ro' : 'r'}`);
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

/** Mirrors packages/apps/mariadb. */
export abstract class MariaDBBase extends ApplicationBase {
  /** The port of every host. */
  public readonly port: number = 3306;

  /** The primary, inside the cluster. It changes when `replicas` goes from one to more, or back. */
  public get host(): string {
    return this.hostOfRole('primary');
  }

  /** The secondaries, or the primary where there is only one instance. */
  public get readOnlyHost(): string {
    return this.hostOfRole('secondary');
  }

  /** The Secret that has each user's password under the user's name, `root` among them. */
  public get credentials(): ISecret {
    return this._secret(`${this.releaseName}-credentials`);
  }

  /** The password of a user, or of `root`, for a container's environment. */
  public passwordOf(user: string): EnvValue {
    return this.credentials.envValue(this._user(user, 'root'));
  }

  private hostOfRole(role: string): string {
    const replicates = this._relyOn('the replicas', (values) => Number(values.replicas) > 1);
    return this._serviceHost(replicates ? `${this.releaseName}-${role}` : this.releaseName);
  }
}

/** Mirrors packages/apps/mongodb. */
export abstract class MongoDBBase extends ApplicationBase {
  /** The port of `host`. */
  public readonly port: number = 27017;

  /** The replica set `rs0`, or with sharding the routers, inside the cluster. */
  public get host(): string {
    const isSharded = this._relyOn('the sharding', (values) => values.sharding === true);
    return this._serviceHost(`${this.releaseName}-${isSharded ? 'mongos' : 'rs0'}`);
  }

  /**
   * The administrator's Secret: `username`, `password`, `host`, `port` and `uri`.
   *
   * The chart copies the password from the operator, so it is empty until the release is next upgraded. Prefer a user.
   */
  public get credentials(): ISecret {
    return this._secret(`${this.releaseName}-credentials`);
  }

  /** A user's Secret: `password`. */
  public credentialsOf(user: string): ISecret {
    return this._secret(`${this.releaseName}-user-${this._user(user)}`);
  }

  /** A user's password, for a container's environment. */
  public passwordOf(user: string): EnvValue {
    return this.credentialsOf(user).envValue('password');
  }
}

/** Mirrors packages/apps/clickhouse. */
export abstract class ClickHouseBase extends ApplicationBase {
  /** The port of the native protocol. */
  public readonly port: number = 9000;

  /** The port of the HTTP interface. */
  public readonly httpPort: number = 8123;

  /** The servers, inside the cluster. */
  public get host(): string {
    return this._serviceHost(`chendpoint-${this.releaseName}`);
  }

  /** The Secret that has each user's password under the user's name. */
  public get credentials(): ISecret {
    return this._secret(`${this.releaseName}-credentials`);
  }

  /** A user's password, for a container's environment. */
  public passwordOf(user: string): EnvValue {
    return this.credentials.envValue(this._user(user));
  }
}

/** Mirrors packages/apps/redis. */
export abstract class RedisBase extends ApplicationBase {
  /** The port of `host` and `readOnlyHost`. */
  public readonly port: number = 6379;

  /** The port of `sentinelHost`. */
  public readonly sentinelPort: number = 26379;

  /** The master, inside the cluster. */
  public get host(): string {
    return this._serviceHost(`rfrm-${this.releaseName}`);
  }

  /** The replicas, or the master where there is only one instance. */
  public get readOnlyHost(): string {
    const hasReplica = this._relyOn('the replicas', (values) => Number(values.replicas) > 1);
    return hasReplica ? this._serviceHost(`rfrs-${this.releaseName}`) : this.host;
  }

  /** The sentinels, for clients that find the master themselves. */
  public get sentinelHost(): string {
    return this._serviceHost(`rfs-${this.releaseName}`);
  }

  /** The Secret with the key `password`. */
  public get credentials(): ISecret {
    if (this._allows('authEnabled', (values) => values.authEnabled === true))
      return this._secret(`${this.releaseName}-auth`);
    throw this._noOutput('has no password, because authEnabled is off', 'Switch it on, or connect without one.');
  }

  /** The password, for a container's environment. */
  public get password(): EnvValue {
    return this.credentials.envValue('password');
  }
}

/** Mirrors packages/apps/opensearch. */
export abstract class OpenSearchBase extends ApplicationBase {
  /** The port of `host`, which speaks HTTPS. */
  public readonly port: number = 9200;

  /** The nodes, inside the cluster. */
  public get host(): string {
    return this._serviceHost(this.releaseName);
  }

  /** The administrator's Secret: `username`, `password`, `host`, `port` and `uri`. */
  public get credentials(): ISecret {
    return this._secret(`${this.releaseName}-credentials`);
  }

  /** A user's Secret: `username`, `password` and `roles`. */
  public credentialsOf(user: string): ISecret {
    return this._secret(`${this.releaseName}-user-${this._user(user)}`);
  }

  /** A user's password, for a container's environment. */
  public passwordOf(user: string): EnvValue {
    return this.credentialsOf(user).envValue('password');
  }
}

/** Mirrors packages/apps/qdrant and packages/system/qdrant. */
export abstract class QdrantBase extends ApplicationBase {
  /** The port of the REST API. */
  public readonly port: number = 6333;

  /** The port of the gRPC API. */
  public readonly grpcPort: number = 6334;

  /** The nodes, inside the cluster. */
  public get host(): string {
    return this._serviceHost(this.releaseName);
  }

  /** The Secret with the key `api-key`. */
  public get credentials(): ISecret {
    return this._secret(`${this.releaseName}-apikey`);
  }

  /** The API key, for a container's environment. */
  public get apiKey(): EnvValue {
    return this.credentials.envValue('api-key');
  }
}
