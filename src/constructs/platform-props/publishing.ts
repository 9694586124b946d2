/** How the platform is published to the outside: its domain, ingress and certificates. */
export interface PublishingProps {
  /**
   * The platform's root domain, such as `cloud.example.com`. The dashboard and the tenants get subdomains of it.
   * @default 'example.org'
   */
  readonly host?: string;

  /**
   * The URL of the Kubernetes API server, such as `https://api.example.com:6443`. It goes into tenants' kubeconfigs.
   *
   * With `isp-full-generic`, Cilium needs this URL too, including the port.
   * @default - none
   */
  readonly apiServerEndpoint?: string;

  /**
   * The services that are published: `api`, `dashboard`, `vm-exportproxy`, `cdi-uploadproxy`, `linstor-gui`.
   * @default - all but `linstor-gui`
   */
  readonly exposedServices?: string[];

  /**
   * The namespace of the tenant whose ingress controller or Gateway publishes `exposedServices`.
   * @default 'tenant-root'
   */
  readonly ingressName?: string;

  /**
   * The namespace of the tenant that publishes administrative endpoints.
   * @default - the same as `ingressName`
   */
  readonly ingressNameAdmin?: string;

  /**
   * Node addresses on which the ingress controller listens, instead of a load balancer.
   * @default - a load balancer is used
   */
  readonly externalIPs?: string[];

  /**
   * The `loadBalancerClass` of the ingress controller's Service. It cannot change once the Service exists.
   * @default - the cluster's default
   */
  readonly loadBalancerClass?: string;

  /**
   * Whether the load balancer in front of the ingress controller uses the PROXY protocol. Enabling this also installs
   * the package `cozystack.ouroboros`.
   * @default false
   */
  readonly proxyProtocol?: boolean;

  /**
   * Whether the platform chart may render with `proxyProtocol` off while the package `cozystack.ouroboros` is still on
   * the cluster. Applies to managed mode.
   * @default false
   */
  readonly proxyProtocolAcknowledgeUnclean?: boolean;

  /**
   * How TLS certificates are issued.
   * @default - by Let's Encrypt, with the HTTP-01 challenge
   */
  readonly certificates?: CertificatesProps;
}

/** How TLS certificates are issued. */
export interface CertificatesProps {
  /**
   * The type of ACME challenge that cert-manager solves.
   * @default 'http01'
   */
  readonly solver?: 'http01' | 'dns01';

  /**
   * The name of the cert-manager ClusterIssuer. With `gateway.enabled`, it must be `letsencrypt-prod` or
   * `letsencrypt-stage`.
   * @default 'letsencrypt-prod'
   */
  readonly issuerName?: string;

  /**
   * Whether to issue one wildcard certificate. This needs the `dns01` solver, and `gateway.enabled` must be off.
   * @default false
   */
  readonly wildcard?: boolean;

  /**
   * The name of a Secret with a wildcard certificate of your own. If this is set, no certificate is issued.
   * @default - none
   */
  readonly wildcardSecretName?: string;

  /**
   * The DNS provider for the `dns01` solver.
   * @default - Cloudflare
   */
  readonly dns01?: Dns01Props;
}

/** The DNS provider for the `dns01` solver. */
export interface Dns01Props {
  /**
   * The DNS provider. Its settings go in the prop of the same name, such as `route53`.
   * @default 'cloudflare'
   */
  readonly provider?: 'cloudflare' | 'route53' | 'digitalocean' | 'rfc2136';

  /**
   * The Secret that holds the Cloudflare API token.
   * @default - key `api-token` of `cloudflare-api-token-secret`
   */
  readonly cloudflare?: DnsTokenProps;

  /**
   * The Secret that holds the DigitalOcean access token.
   * @default - key `access-token` of `digitalocean-api-token-secret`
   */
  readonly digitalocean?: DnsTokenProps;

  /**
   * The settings for Amazon Route 53.
   * @default - none
   */
  readonly route53?: Route53Props;

  /**
   * The settings for a name server that accepts dynamic updates (RFC 2136).
   * @default - none
   */
  readonly rfc2136?: Rfc2136Props;
}

/** The Secret that holds a DNS provider's credential. */
export interface DnsTokenProps {
  /**
   * The name of the Secret that holds the DNS provider's credential.
   * @default - Cozystack's default name for that provider
   */
  readonly secretName?: string;

  /**
   * The key in the Secret that holds the DNS provider's credential.
   * @default - Cozystack's default key for that provider
   */
  readonly secretKey?: string;
}

/** The settings for Amazon Route 53. The Secret holds the secret access key, by default under `secret-access-key`. */
export interface Route53Props extends DnsTokenProps {
  /** The AWS region. */
  readonly region: string;

  /**
   * The AWS access key ID.
   * @default - the AWS identity of cert-manager's pod
   */
  readonly accessKeyID?: string;
}

/**
 * The settings for a name server that accepts dynamic updates (RFC 2136). The Secret holds the TSIG key, by default
 * under `tsig-secret-key`.
 */
export interface Rfc2136Props extends DnsTokenProps {
  /** The name server's address and port, such as `192.0.2.53:53`. */
  readonly nameserver: string;

  /**
   * The name of the TSIG key.
   * @default - none
   */
  readonly tsigKeyName?: string;

  /**
   * The TSIG algorithm.
   * @default 'HMACSHA256'
   */
  readonly tsigAlgorithm?: string;
}

/** How the platform publishes its services through the Gateway API. */
export interface GatewayProps {
  /**
   * Whether the platform publishes its services through a Gateway. Set `rootTenant.gateway` to `true` as well.
   * @default false
   */
  readonly enabled?: boolean;

  /**
   * The namespaces whose routes may attach to the platform's Gateway.
   * @default - `default`, and the namespaces of Cozystack's published services
   */
  readonly attachedNamespaces?: string[];
}

/** How users sign in. */
export interface AuthenticationProps {
  /**
   * OIDC sign-in through Keycloak.
   * @default - off: users sign in with tokens
   */
  readonly oidc?: OidcProps;
}

/** OIDC sign-in through Keycloak. */
export interface OidcProps {
  /**
   * Whether Keycloak is installed and used for sign-in. In expanded mode, also set the platform's `clusterCa`.
   * @default false
   */
  readonly enabled?: boolean;

  /**
   * Whether OIDC clients skip verifying Keycloak's certificate.
   * @default false
   */
  readonly insecureSkipVerify?: boolean;

  /**
   * An extra redirect URI that Keycloak allows for the dashboard after sign-in.
   * @default - none
   */
  readonly keycloakExtraRedirectUri?: string;

  /**
   * The URL of the Keycloak realm inside the cluster. Set this to `''` to use the realm's public URL.
   * @default - Keycloak's Service
   */
  readonly keycloakInternalUrl?: string;
}
