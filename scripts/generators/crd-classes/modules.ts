/** A module of classes for the platform's CRDs. */
export interface CrdModule {
  /** Its name as users import it. */
  readonly name: string;
  /** The API groups of its kinds. */
  readonly groups: RegExp;
  /** The only namespace in which the operator reads its objects. */
  readonly namespace?: string;
  /**
   * The doc comment of each class, by kind. Kinds with equal parts share the types of the one that comes first, so the
   * order is part of the public API: add a kind at the end.
   */
  readonly kinds: Readonly<Record<string, string>>;
}

/** Every kind whose schema the catalog holds belongs to one of these. */
export const CRD_MODULES: readonly CrdModule[] = [
  {
    name: 'backups',
    groups: /^backups\.cozystack\.io$/,
    kinds: {
      Plan: 'Backs an application up on a schedule. `BackupPlan` writes one from a construct.',
      BackupClass: 'Says which strategy backs up each kind of application.',
      BackupJob: 'Takes one backup of an application, at once.',
      RestoreJob: 'Restores a backup, into the application that it came from or into another.',
      Backup: 'The record of a backup that was taken. A BackupJob creates it.',
    },
  },
  {
    name: 'backupStrategies',
    groups: /^strategy\.backups\.cozystack\.io$/,
    kinds: {
      Altinity: 'Says how a ClickHouse is backed up: by a pod that calls its backup sidecar.',
      CNPG: 'Says how and where CloudNativePG backs up a Postgres.',
      Etcd: 'Says where the snapshots of an Etcd go.',
      FoundationDB: 'Says how and where a FoundationDB is backed up.',
      Job: 'Backs an application up with a pod of your own.',
      MariaDB: 'Says how and where the dumps of a MariaDB are kept.',
      Velero: 'Says how Velero backs up and restores the objects and volumes of an application.',
    },
  },
  {
    name: 'certManager',
    groups: /^cert-manager\.io$/,
    kinds: {
      Certificate: 'A TLS certificate that cert-manager obtains from an issuer, renews, and keeps in a Secret.',
      Issuer: 'A source of certificates for one namespace, such as an ACME account or a CA.',
      ClusterIssuer: 'A source of certificates for every namespace, such as an ACME account or a CA.',
    },
  },
  {
    name: 'flux',
    groups: /\.fluxcd\.io$/,
    kinds: {
      GitRepository: 'Fetches a revision of a Git repository.',
      OCIRepository: 'Fetches an artifact from an OCI registry.',
      HelmRepository: 'A repository of Helm charts.',
      HelmChart: 'Fetches one chart from a source.',
      Bucket: 'Fetches the files of an S3 bucket as a source. To create a bucket, use `apps.Bucket`.',
      ExternalArtifact: 'A source whose content another controller provides.',
      ArtifactGenerator: 'Assembles artifacts from the files of several sources.',
      HelmRelease: 'Installs a Helm chart, and keeps it up to date.',
      Kustomization: 'Applies a folder of manifests from a source.',
      Provider: "A service that receives Flux's alerts, such as a chat.",
      Alert: 'Sends the events of Flux objects to a Provider.',
      Receiver: 'A webhook that makes Flux reconcile objects at once.',
      ImageRepository: 'Scans the tags of a container image.',
      ImagePolicy: 'Picks the newest tag of an ImageRepository by a rule.',
      ImageUpdateAutomation: 'Commits the tags that ImagePolicies pick to a Git repository.',
    },
  },
  {
    name: 'keycloak',
    groups: /^v1\.edp\.epam\.com$/,
    kinds: {
      KeycloakRealmUser: "A user in Keycloak. `TenantUser` writes one for a tenant's groups.",
      KeycloakRealmGroup: 'A group of users in Keycloak.',
      KeycloakRealmRole: 'A role of a whole realm in Keycloak.',
      KeycloakClient: 'A program that signs its users in through Keycloak.',
      KeycloakClientScope: 'A set of claims that clients can ask Keycloak for.',
      KeycloakRealmIdentityProvider: 'Another service through which users sign in to Keycloak.',
    },
  },
  {
    name: 'metallb',
    groups: /^metallb\.io$/,
    namespace: 'cozy-metallb',
    kinds: {
      IPAddressPool: 'The addresses that MetalLB gives to Services. `AddressPool` writes one with its advertisement.',
      L2Advertisement: "Announces the addresses of pools on the nodes' own network, with ARP and NDP.",
      BGPAdvertisement: 'Announces the addresses of pools to BGP peers.',
      BGPPeer: 'A router with which the nodes hold a BGP session.',
      BFDProfile: 'Timers with which a BGP session notices a broken link quickly.',
      Community: 'Names for BGP communities.',
    },
  },
  {
    name: 'network',
    groups: /^(?:gateway|sdn)\.cozystack\.io$/,
    kinds: {
      SecurityGroup: "Allows traffic to and from a tenant's applications.",
      TenantGateway: "A tenant's Gateway with its certificates. The tenant's `gateway` module creates one.",
    },
  },
  {
    name: 'piraeus',
    groups: /^piraeus\.io$/,
    kinds: {
      LinstorSatelliteConfiguration:
        "Settings and storage pools for LINSTOR's nodes. `StoragePool` writes one with its storage classes.",
      LinstorNodeConnection: 'Settings for the replication between pairs of nodes, such as the network to use.',
      LinstorCluster: 'A LINSTOR controller with its CSI driver. The package `cozystack.linstor` creates one.',
      LinstorSatellite: 'LINSTOR on one node. The operator creates it from the LinstorSatelliteConfigurations.',
    },
  },
];
