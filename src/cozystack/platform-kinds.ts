/** The kinds in which a platform's owner declares storage, addresses, issuers and groups. */

const METALLB = 'metallb.io/v1beta1';
const CERT_MANAGER = 'cert-manager.io/v1';

export const STORAGE_CLASS = { apiVersion: 'storage.k8s.io/v1', kind: 'StorageClass' };
export const SATELLITE_CONFIGURATION = { apiVersion: 'piraeus.io/v1', kind: 'LinstorSatelliteConfiguration' };
export const ADDRESS_POOL = { apiVersion: METALLB, kind: 'IPAddressPool' };
export const BGP_PEER = { apiVersion: 'metallb.io/v1beta2', kind: 'BGPPeer' };
export const BFD_PROFILE = { apiVersion: METALLB, kind: 'BFDProfile' };
export const ISSUER = { apiVersion: CERT_MANAGER, kind: 'Issuer' };
export const CLUSTER_ISSUER = { apiVersion: CERT_MANAGER, kind: 'ClusterIssuer' };
export const REALM_GROUP = { apiVersion: 'v1.edp.epam.com/v1', kind: 'KeycloakRealmGroup' };

/** The provisioner of LINSTOR's StorageClasses, and the prefix of their parameters. */
export const LINSTOR_DRIVER = 'linstor.csi.linbit.com';
