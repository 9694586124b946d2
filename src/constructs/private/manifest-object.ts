import { ApiObject, JsonPatch } from 'cdk8s';
import { Construct } from 'constructs';
import { AppState } from './app-state';
import { validateWithApp } from './validation';
import { resolveData } from './resolve-data';
import { compact, JsonMap, unlessEmpty } from '../../core/json';
import { isFluxSource, Kinds } from '../../core/kinds';
import { Identity, idOf, isType, Manifest } from '../../core/manifest';
import { withMigrationName } from '../../cozystack/platform/operator-objects';
import { withRetention } from '../../model/retention';

/** An `ApiObject` whose manifest is produced when it is synthesized, and whose values survive whole. */
export class ManifestObject extends ApiObject {
  private readonly ownPatches: JsonPatch[] = [];
  private isMetadataUsed = false;

  /**
   * @param produce gives the manifest. Its namespace is final: the chart's is not stamped on cluster-scoped kinds.
   * @param followsSpec whether the name ends in a hash of the spec, which a JSON patch must then change too
   */
  constructor(
    scope: Construct,
    id: string,
    identity: Identity,
    private readonly produce: () => Manifest,
    private readonly followsSpec = false,
  ) {
    super(scope, id, { apiVersion: identity.apiVersion, kind: identity.kind, metadata: { ...identity.metadata } });
    // cdk8s is slow to serialize metadata, and on most objects nobody ever reaches for it.
    const get = (metadata: object, key: PropertyKey) => {
      this.isMetadataUsed = true;
      return Reflect.get(metadata, key);
    };
    Reflect.set(this, 'metadata', new Proxy(this.metadata, { get }));
    validateWithApp(this);
    if (isFluxSource(identity)) AppState.of(this).sources.set(idOf(identity), () => this.toJson());
  }

  public override addJsonPatch(...patches: JsonPatch[]): void {
    this.ownPatches.push(...patches);
  }

  public override toJson(): Manifest {
    const { apiVersion, kind, metadata, ...body } = resolveData(
      this.withAddedMetadata(this.produce()),
      this,
    ) as Manifest;
    const manifest = withRetention({ apiVersion, kind, metadata, ...body });
    if (this.ownPatches.length === 0) return manifest;
    const patched: Manifest = JsonPatch.apply(manifest, ...this.ownPatches);
    return this.followsSpec && isType(patched, Kinds.Job) ? withMigrationName(patched) : patched;
  }

  /** Adds the chart's labels, and whatever was set through `metadata`. */
  private withAddedMetadata(manifest: Manifest): JsonMap {
    const ofChart = this.chart.labels;
    const given = this.isMetadataUsed || unlessEmpty(ofChart) ? this.metadata.toJson() : {};
    const { name: _name, namespace: _namespace, labels = {}, annotations, ...others } = given;
    const added = Object.fromEntries(Object.entries(labels).filter(([key, value]) => ofChart[key] !== value));
    const metadata = compact({
      ...manifest.metadata,
      ...others,
      labels: unlessEmpty({ ...ofChart, ...manifest.metadata.labels, ...added }),
      annotations: unlessEmpty({ ...manifest.metadata.annotations, ...annotations }),
    });
    return { ...manifest, metadata };
  }
}
