import { Construct } from 'constructs';
import { AppState } from './private/app-state';
import { resolveLazy, snapshot } from './private/layers';
import { misuse, requirePlain } from './private/props';
import { Resource, ResourceProps } from './resource';
import { ApplicationKind } from '../catalog/types';
import { isMap, own } from '../core/json';
import { APPLICATION_API_VERSION, Kinds } from '../core/kinds';
import { identity, Identity, Manifest } from '../core/manifest';
import { overlay } from '../core/merge';
import {
  ApplicationIdentity,
  applicationObject,
  applicationRelease,
  isRootTenant,
  releaseNameOf,
} from '../cozystack/applications';

/** Which Kubernetes object is written for a tenant or an application. */
export enum ApplicationForm {
  /** Write the HelmRelease that Cozystack's API would create. This form is safe with Flux and `kubectl diff`. */
  HELM_RELEASE = 'helm-release',
  /**
   * Write an `apps.cozystack.io` object, for teams whose role allows no HelmReleases.
   *
   * Cozystack's API really writes such an object on a server-side dry run, and keeps a key that you remove from it.
   */
  API_OBJECT = 'api-object',
}

/** The properties that tenants and applications share. */
export interface ApplicationResourceProps extends ResourceProps {
  /**
   * Whether to write a HelmRelease or an `apps.cozystack.io` object. Everything in a tenant inherits the tenant's form.
   * @default - the form of the enclosing tenant, otherwise `ApplicationForm.HELM_RELEASE`
   */
  readonly form?: ApplicationForm;

  /**
   * Raw Helm values, which override the typed props. They are checked against the kind's schema.
   * @default - none
   */
  readonly values?: Record<string, any>;
}

/**
 * The base class of tenants and applications. Each is a Helm release that Cozystack's API serves as a kind of its own.
 */
export abstract class ApplicationResource extends Resource {
  /** The kind in Cozystack's API, such as `Postgres` or `Tenant`. */
  public abstract readonly kind: string;

  /** Whether this construct is written as a HelmRelease or as an `apps.cozystack.io` object. */
  public abstract readonly form: ApplicationForm;

  private readonly layers: unknown[] = [];

  protected constructor(scope: Construct, id: string, props: ApplicationResourceProps) {
    super(scope, id, props);
    requirePlain(this, props, 'form');
    if (!Object.values(ApplicationForm).includes(props.form ?? ApplicationForm.HELM_RELEASE)) {
      const message = `${props.name} has the form ${props.form}`;
      throw misuse(this, { code: 'invalid-value', message, next: 'Use helm-release or api-object.' });
    }
  }

  /**
   * The name of the HelmRelease, such as `postgres-orders`. Most of the chart's Services and Secrets are named after
   * it.
   */
  public get releaseName(): string {
    const kind = this._kindFacts();
    if (kind) return releaseNameOf(this._application(), kind);
    throw misuse(this, {
      code: 'unknown-kind',
      message: `the release name of ${this.name} is not known, because the catalog has no kind ${this.kind}`,
      next: "Declare the kind's ApplicationDefinition first, or use the class that cozy8s import writes.",
    });
  }

  /** Merges more Helm values into those already set. The new values win. */
  public addValues(values: Record<string, any>): void {
    this._addLayers(values);
    this._declare();
  }

  /** @internal */
  protected _addLayers(...layers: unknown[]): void {
    this.layers.push(...layers.filter((layer) => layer !== undefined && layer !== null).map(snapshot));
  }

  /**
   * What the user set. A layer that is no map is passed on as it is, for the checks to report.
   * @internal
   */
  public _values(): unknown {
    const layers = resolveLazy(this.layers);
    return layers.find((layer) => layer !== undefined && !isMap(layer)) ?? overlay(...(layers as object[]));
  }

  /** @internal */
  protected _kindFacts(): ApplicationKind | undefined {
    const state = AppState.of(this);
    return state.kinds.get(this.kind) ?? own(state.catalogOf(this).kinds, this.kind);
  }

  /** @internal */
  protected _identity(): Identity {
    const { kind, name, namespace } = this._application();
    return this.releaseKind()
      ? identity(Kinds.HelmRelease, this.releaseName, namespace)
      : identity({ apiVersion: APPLICATION_API_VERSION, kind }, name, namespace);
  }

  /** @internal */
  protected _manifest(): Manifest {
    const metadata = this._metadata(this._application().namespace || undefined);
    const kind = this.releaseKind();
    return kind
      ? applicationRelease(kind, metadata, this._values())
      : applicationObject(this.kind, metadata, this._values());
  }

  /**
   * Its kind, its name, and the namespace that it lives in.
   * @internal
   */
  protected abstract _application(): ApplicationIdentity;

  /** The kind's facts, where it is written as a HelmRelease. An unknown kind cannot be; the checks report it. */
  private releaseKind(): ApplicationKind | undefined {
    // Updating the root through Cozystack's API strips its deletion guard, so the root is never an API object.
    return this.form === ApplicationForm.HELM_RELEASE || isRootTenant(this._application())
      ? this._kindFacts()
      : undefined;
  }
}
