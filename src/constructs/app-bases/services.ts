import type { EnvValue, ISecret } from 'cdk8s-plus-28';
import { ApplicationBase } from './application-base';

/** Mirrors packages/apps/bucket and packages/system/bucket. */
export abstract class BucketBase extends ApplicationBase {
  /** A user's Secret: `accessKey`, `secretKey`, `endpoint` and `bucketName`. */
  public credentialsOf(user: string): ISecret {
    return this._secret(`${this.releaseName}-${this._user(user)}-credentials`);
  }

  /** A user's access key, for a container's environment. */
  public accessKeyOf(user: string): EnvValue {
    return this.credentialsOf(user).envValue('accessKey');
  }

  /** A user's secret key, for a container's environment. */
  public secretKeyOf(user: string): EnvValue {
    return this.credentialsOf(user).envValue('secretKey');
  }

  /** The S3 host, without a scheme, from a user's Secret. */
  public endpointOf(user: string): EnvValue {
    return this.credentialsOf(user).envValue('endpoint');
  }

  /** The bucket's name in S3, from a user's Secret. The cluster chooses it, and it is not `name`. */
  public bucketNameOf(user: string): EnvValue {
    return this.credentialsOf(user).envValue('bucketName');
  }
}

/** Mirrors packages/apps/harbor. */
export abstract class HarborBase extends ApplicationBase {
  /** The host under which the registry is published. */
  public get publicHost(): string {
    return this._publicHost((domain) => `${this.releaseName}.${domain}`);
  }

  /** The Secret with the keys `admin-password` and `url`. */
  public get credentials(): ISecret {
    return this._secret(`${this.releaseName}-credentials`);
  }

  /** The password of `admin`, for a container's environment. */
  public get adminPassword(): EnvValue {
    return this.credentials.envValue('admin-password');
  }
}

/** Mirrors packages/apps/openbao. */
export abstract class OpenBAOBase extends ApplicationBase {
  /** The port of the API, which speaks HTTP. */
  public readonly port: number = 8200;

  /** The servers, inside the cluster. */
  public get host(): string {
    return this._serviceHost(this.releaseName);
  }
}

/** Mirrors packages/apps/http-cache. */
export abstract class HTTPCacheBase extends ApplicationBase {
  /** The port of `host`. */
  public readonly port: number = 80;

  /** The balancer in front of the caches, inside the cluster. */
  public get host(): string {
    return this._serviceHost(`${this.releaseName}-haproxy`);
  }
}

/** Mirrors packages/apps/tcp-balancer. */
export abstract class TCPBalancerBase extends ApplicationBase {
  /** The port that forwards HTTP. */
  public readonly httpPort: number = 80;

  /** The port that forwards HTTPS. */
  public readonly httpsPort: number = 443;

  /** The balancer, inside the cluster. */
  public get host(): string {
    return this._serviceHost(`${this.releaseName}-haproxy`);
  }
}

/** Mirrors packages/apps/vpn. */
export abstract class VpnBase extends ApplicationBase {
  /** The port for clients, in TCP and UDP. */
  public readonly port: number = 40000;

  /** The host in the users' access URLs. */
  public get publicHost(): string {
    return this._publicHost((domain) => `${this.releaseName}.${domain}`);
  }

  /** The Secret that has each user's access URL under the user's name. */
  public get credentials(): ISecret {
    return this._secret(`${this.releaseName}-urls`);
  }

  /** A user's `ss://` URL, for a container's environment. */
  public accessUrlOf(user: string): EnvValue {
    return this.credentials.envValue(this._user(user));
  }
}

/** Mirrors packages/system/monitoring. */
export abstract class MonitoringBase extends ApplicationBase {
  /** The host under which Grafana is published. */
  public get publicHost(): string {
    return `grafana.${this._publicHost((domain) => domain)}`;
  }

  /** The Secret of Grafana's administrator: `user` and `password`. */
  public get credentials(): ISecret {
    return this._secret('grafana-admin-password');
  }
}

/** Mirrors packages/extra/ingress. */
export abstract class IngressBase extends ApplicationBase {
  /** The class that an Ingress names to be served by this controller. */
  public get ingressClassName(): string {
    return this.namespace;
  }
}

/** Mirrors packages/extra/seaweedfs. */
export abstract class SeaweedFSBase extends ApplicationBase {
  /** The host under which S3 is published. */
  public get publicHost(): string {
    return this._publicHost((domain) => `s3.${domain}`);
  }
}
