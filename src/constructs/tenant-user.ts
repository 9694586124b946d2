import { Construct } from 'constructs';
import { KeycloakRealmUser, KeycloakRealmUserSpecPasswordSecret } from './imports/keycloak';
import { layered } from './private/layers';
import { misuse, requirePlain, specProps } from './private/props';
import { Resource, ResourceProps } from './resource';
import { Tenant } from './tenant';
import { KEYCLOAK_REALM } from '../catalog/conventions';
import { unique } from '../core/collections';
import { identity, Identity, manifest, Manifest } from '../core/manifest';
import { canBeTenants } from '../cozystack/tenants';

/** Not a tenant's namespace, because a user can belong to several tenants and outlive each. */
const NAMESPACE = 'cozy-keycloak';

/** Mirrors packages/system/keycloak-configure. */
const REALM = { kind: 'ClusterKeycloakRealm', name: KEYCLOAK_REALM };

/** What a user may do in a tenant. Each role includes those before it. */
export enum TenantRole {
  /** Sees the tenant's applications and their logs. */
  VIEW = 'view',
  /** Also opens the consoles of virtual machines. */
  USE = 'use',
  /** Also creates, changes and deletes applications. */
  ADMIN = 'admin',
  /** Also manages the tenant's modules and the tenants nested under it. */
  SUPER_ADMIN = 'super-admin',
}

/** Properties of a `TenantUser`. */
export interface TenantUserProps extends ResourceProps {
  /** What the user may do in the tenant. */
  readonly role: TenantRole;

  /** The user's email address. It is marked as verified, because the dashboard admits no other. */
  readonly email: string;

  /**
   * The tenant: a `Tenant`, or a namespace such as `tenant-shop`.
   * @default - the nearest enclosing `Tenant`, otherwise the cdk8s chart's namespace
   */
  readonly tenant?: Tenant | string;

  /**
   * The name with which the user signs in.
   * @default - the prop `name`
   */
  readonly username?: string;

  /**
   * The user's first name.
   * @default - none
   */
  readonly firstName?: string;

  /**
   * The user's last name.
   * @default - none
   */
  readonly lastName?: string;

  /**
   * The key of a Secret in the namespace `cozy-keycloak` that holds the user's password.
   * @default - none: an administrator sets a password in Keycloak, or the user signs in through an identity provider
   */
  readonly passwordSecret?: KeycloakRealmUserSpecPasswordSecret;

  /**
   * Raw fields of the KeycloakRealmUser's `spec`. They override the other props.
   * @default - none
   */
  readonly values?: Record<string, any>;
}

/**
 * A person who signs in to the dashboard and to Kubernetes, with a role in one or more tenants. It is written as a
 * KeycloakRealmUser in the tenants' groups, and needs the platform's `authentication.oidc.enabled`.
 *
 * Unlike other resources, a user is pruned by default: removing it from your manifests ends its access.
 */
export class TenantUser extends Resource {
  private readonly groups: string[] = [];

  constructor(
    scope: Construct,
    id: string,
    private readonly props: TenantUserProps,
  ) {
    super(scope, id, props);
    requirePlain(this, props, 'tenant', 'role');
    this.addToTenant(Tenant._around(this, props.tenant), props.role);
    this._declare();
  }

  /** Gives the user a role in a further tenant: a `Tenant`, or a namespace such as `tenant-shop`. */
  public addToTenant(tenant: Tenant | string, role: TenantRole): void {
    const namespace = typeof tenant === 'string' ? tenant : tenant.namespace;
    if (!canBeTenants(namespace)) {
      const message = `the user ${this.name} is given ${namespace ? `the namespace ${namespace}` : 'no tenant'}`;
      const next = "Give a Tenant, or a tenant's namespace such as tenant-shop.";
      throw misuse(this, { code: 'not-a-tenant-namespace', message, next });
    }
    const roles = Object.values(TenantRole);
    if (!roles.includes(role)) {
      const message = `the user ${this.name} has the role ${role}`;
      throw misuse(this, { code: 'invalid-value', message, next: `Use one of ${roles.join(', ')}.` });
    }
    // Mirrors packages/apps/tenant/templates/keycloakgroups.yaml.
    this.groups.push(`${namespace}-${role}`);
  }

  /** @internal */
  protected _identity(): Identity {
    return identity(KeycloakRealmUser.GVK, this.name, NAMESPACE);
  }

  /** @internal */
  protected _manifest(): Manifest {
    const groups = unique(this.groups).sort();
    const usual = { realmRef: REALM, username: this.name, enabled: true, emailVerified: true, groups };
    const spec = layered(usual, specProps(this.props, 'tenant', 'role'), this.props.values);
    return manifest(KeycloakRealmUser.GVK, this._metadata(NAMESPACE), { spec });
  }
}
