/** How the platform is reached from outside. */
export interface PublishingProps {
  /**
   * The domain under which the dashboard and every tenant publish.
   * @default 'example.org'
   */
  readonly host?: string;

  /**
   * The API server's URL, for tenants' kubeconfigs. A generic cluster needs it for Cilium, with its port.
   * @default - none
   */
  readonly apiServerEndpoint?: string;

  /**
   * The services that are published: `api`, `dashboard`, `vm-exportproxy`, `cdi-uploadproxy`, `linstor-gui`.
   * @default - all but `linstor-gui`
   */
  readonly exposedServices?: string[];

  /**
   * The namespace of the tenant whose ingress or Gateway publishes them.
   * @default 'tenant-root'
   */
  readonly ingressName?: string;

  /**
   * The namespace of the tenant that publishes administrative endpoints.
   * @default - the same as `ingressName`
   */
  readonly ingressNameAdmin?: string;

  /**
   * Node addresses on which the ingress answers, in place of a load balancer.
   * @default - a load balancer is used
   */
  readonly externalIPs?: string[];

  /**
   * The class of the ingress's load balancer. It cannot change once that exists.
   * @default - the cluster's default
   */
  readonly loadBalancerClass?: string;

  /**
   * Whether the load balancer in front speaks the PROXY protocol. It also installs `cozystack.ouroboros`.
   * @default false
   */
  readonly proxyProtocol?: boolean;

  /**
   * In managed mode, lets the chart render with `proxyProtocol` off while that package still exists.
   * @default false
   */
  readonly proxyProtocolAcknowledgeUnclean?: boolean;

  /**
   * How certificates are issued.
   * @default - Let's Encrypt over HTTP
   */
  readonly certificates?: CertificatesProps;
}

/** How certificates are issued. */
export interface CertificatesProps {
  /**
   * The ACME challenge.
   * @default 'http01'
   */
  readonly solver?: 'http01' | 'dns01';

  /**
   * The ClusterIssuer. A gateway takes only `letsencrypt-prod` or `letsencrypt-stage`.
   * @default 'letsencrypt-prod'
   */
  readonly issuerName?: string;

  /**
   * Whether one wildcard certificate is issued. It needs `dns01`, and the gateway off.
   * @default false
   */
  readonly wildcard?: boolean;

  /**
   * A Secret with a wildcard certificate of your own. Nothing is issued then.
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
   * Which of the blocks below is used.
   * @default 'cloudflare'
   */
  readonly provider?: 'cloudflare' | 'route53' | 'digitalocean' | 'rfc2136';

  /**
   * Cloudflare's API token.
   * @default - key `api-token` of `cloudflare-api-token-secret`
   */
  readonly cloudflare?: DnsTokenProps;

  /**
   * DigitalOcean's access token.
   * @default - key `access-token` of `digitalocean-api-token-secret`
   */
  readonly digitalocean?: DnsTokenProps;

  /**
   * Amazon Route 53.
   * @default - none
   */
  readonly route53?: Route53Props;

  /**
   * A name server that takes dynamic updates.
   * @default - none
   */
  readonly rfc2136?: Rfc2136Props;
}

/** Where a DNS provider's credential is. */
export interface DnsTokenProps {
  /**
   * The Secret that holds the credential.
   * @default - the provider's usual name
   */
  readonly secretName?: string;

  /**
   * The key of the credential in that Secret.
   * @default - the provider's usual key
   */
  readonly secretKey?: string;
}

/** Amazon Route 53. The Secret holds the secret access key, by default under `secret-access-key`. */
export interface Route53Props extends DnsTokenProps {
  /** The AWS region. */
  readonly region: string;

  /**
   * The access key ID.
   * @default - the pod's own identity
   */
  readonly accessKeyID?: string;
}

/** A name server that takes dynamic updates. The Secret holds the TSIG key, by default under `tsig-secret-key`. */
export interface Rfc2136Props extends DnsTokenProps {
  /** Its address and port. */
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

/** Publishing through the Gateway API. */
export interface GatewayProps {
  /**
   * Whether the platform publishes through a Gateway. Switch the root tenant's `gateway` on too.
   * @default false
   */
  readonly enabled?: boolean;

  /**
   * The namespaces whose routes may attach to that Gateway.
   * @default - Cozystack's own that publish, and `default`
   */
  readonly attachedNamespaces?: string[];
}

/** How users sign in. */
export interface AuthenticationProps {
  /**
   * Sign-in through Keycloak.
   * @default - off: users sign in with tokens
   */
  readonly oidc?: OidcProps;
}

/** Sign-in through Keycloak. */
export interface OidcProps {
  /**
   * Whether Keycloak is installed and used. In expanded mode it needs `clusterCa`.
   * @default false
   */
  readonly enabled?: boolean;

  /**
   * Whether clients accept Keycloak's certificate unverified.
   * @default false
   */
  readonly insecureSkipVerify?: boolean;

  /**
   * A further address that the dashboard may return to after sign-in.
   * @default - none
   */
  readonly keycloakExtraRedirectUri?: string;

  /**
   * The realm's URL inside the cluster. Empty means its public one.
   * @default - Keycloak's Service
   */
  readonly keycloakInternalUrl?: string;
}
