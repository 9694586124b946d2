import { checkCustomResource } from '../../model/admission/custom-resource';
import { AdmissionRequest, BoundPolicy, checkPolicy, matchesRules } from './policies';
import { Objection } from '../../model/admission/verdict';
import { BUILT_IN_RESOURCES, guessedResource } from '../../core/api-resources';
import { ObjectStore } from '../object-store';
import { listAt, valueAt } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { groupOf, identity, Manifest, ObjectType } from '../../core/manifest';

/** The kind that registers mutating webhooks. */
export const MUTATING_WEBHOOKS = {
  apiVersion: 'admissionregistration.k8s.io/v1',
  kind: 'MutatingWebhookConfiguration',
};
const BUILT_IN_GROUPS = new Set(BUILT_IN_RESOURCES.map(groupOf));

/** Whether an object's kind is none of Kubernetes' own. */
export function isCustom(type: ObjectType): boolean {
  return !BUILT_IN_GROUPS.has(groupOf(type));
}

/** Judges objects by the CRDs and the admission policies that one cluster holds, and keeps count of what it cannot judge. */
export class Admission {
  /** The custom kinds that it has met without a CRD. */
  public readonly kindsWithoutCrd = new Set<string>();
  /** The CRDs and the policies with an expression that could not be evaluated. */
  public readonly unevaluated = new Set<string>();
  private readonly definitions: ReadonlyMap<string, Manifest>;
  private readonly policies: readonly BoundPolicy[];
  private readonly webhookRules: readonly unknown[];

  constructor(store: ObjectStore) {
    const keyOf = ({ spec }: Manifest) => `${valueAt(spec, ['names', 'kind'])}.${valueAt(spec, ['group'])}`;
    this.definitions = new Map(store.list(Kinds.CustomResourceDefinition).map((each) => [keyOf(each), each]));
    this.policies = store.list(Kinds.ValidatingAdmissionPolicyBinding).flatMap((binding) => {
      const policy = store.find(
        identity(Kinds.ValidatingAdmissionPolicy, String(valueAt(binding.spec, ['policyName']))),
      );
      return policy ? [{ policy, binding }] : [];
    });
    const webhooks = store.list(MUTATING_WEBHOOKS).flatMap((each) => listAt(each, ['webhooks']));
    this.webhookRules = webhooks.flatMap((webhook) => listAt(webhook, ['rules']));
  }

  /** The CRD of a kind. */
  public definitionOf(type: ObjectType): Manifest | undefined {
    return this.definitions.get(`${type.kind}.${groupOf(type)}`);
  }

  /** What the object's CRD refuses. */
  public schemaObjections(object: Manifest, isServerSide: boolean): readonly Objection[] {
    const definition = this.definitionOf(object);
    if (!definition) {
      if (isCustom(object)) this.kindsWithoutCrd.add(object.kind);
      return [];
    }
    const isMutated = matchesRules(this.webhookRules, this.requestFor(object));
    const { objections, unjudged } = checkCustomResource(object, definition, { isServerSide, isMutated });
    if (unjudged) this.unevaluated.add(definition.metadata.name);
    return objections;
  }

  /** What the admission policies refuse. */
  public policyObjections(object: Manifest, namespace?: Manifest): Objection[] {
    const request = { ...this.requestFor(object), namespace };
    return this.policies.flatMap((bound) => {
      const { objections, unjudged } = checkPolicy(bound, request);
      if (unjudged) this.unevaluated.add(bound.policy.metadata.name);
      return objections;
    });
  }

  private requestFor(object: Manifest): AdmissionRequest {
    const plural = valueAt(this.definitionOf(object)?.spec, ['names', 'plural']) ?? guessedResource(object).plural;
    return { object, resource: String(plural) };
  }
}
