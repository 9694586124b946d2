/** ValidatingAdmissionPolicies on the creation of an object. Mirrors pkg/admission/plugin/policy of k8s.io/apiserver. */
import { evaluate, untyped } from '../../model/admission/cel';
import { Objection, Verdict } from '../../model/admission/verdict';
import { FLUX_NAMESPACE } from '../../catalog/conventions';
import { isMap, JsonMap, listAt, mapAt, valueAt } from '../../core/json';
import { groupOf, Manifest } from '../../core/manifest';

/** The creation of one object. */
export interface AdmissionRequest {
  readonly object: Manifest;
  /** The plural of its kind. */
  readonly resource: string;
  /** Its Namespace, where that is known. */
  readonly namespace?: Manifest;
}

/** A policy with one of its bindings. */
export interface BoundPolicy {
  readonly policy: Manifest;
  readonly binding: Manifest;
}

/** Flux's controllers apply everything under this account, unless a release names another. */
const FLUX = {
  username: `system:serviceaccount:${FLUX_NAMESPACE}:flux`,
  groups: ['system:serviceaccounts', `system:serviceaccounts:${FLUX_NAMESPACE}`, 'system:authenticated'],
};

/** Whether one of the rules of a policy or a webhook covers a request. */
export function matchesRules(
  rules: readonly unknown[],
  { object, resource }: AdmissionRequest,
  anyVersion = true,
): boolean {
  const { name, namespace } = object.metadata;
  return rules.filter(isMap).some((rule) => {
    const allows = (field: string, ...wanted: string[]) =>
      listAt(rule, [field]).some((each) => ['*', ...wanted].includes(String(each)));
    return (
      allows('operations', 'CREATE') &&
      allows('apiGroups', groupOf(object)) &&
      (anyVersion || allows('apiVersions', object.apiVersion.replace(/.*\//, ''))) &&
      allows('resources', resource, '*/*') &&
      (listAt(rule, ['resourceNames']).length === 0 || listAt(rule, ['resourceNames']).includes(name)) &&
      rule.scope !== (namespace ? 'Cluster' : 'Namespaced')
    );
  });
}

/** What a policy says of a request. */
export function checkPolicy({ policy, binding }: BoundPolicy, request: AdmissionRequest): Verdict {
  const [spec, actions] = [mapAt(policy, ['spec']), listAt(binding.spec, ['validationActions'])];
  const scopes = [mapAt(spec, ['matchConstraints']), mapAt(binding.spec, ['matchResources'])].map((each) =>
    isInScope(each, request),
  );
  if (scopes.includes(false) || !(actions.includes('Deny') || actions.includes('Warn'))) return { objections: [] };

  // What is not known is left out, so that an expression which reads it cannot be evaluated.
  const { object, namespace } = request;
  const variables = new Map<string, unknown>();
  const scope = {
    object: untyped(object),
    oldObject: null,
    request: untyped({
      operation: 'CREATE',
      name: object.metadata.name,
      namespace: object.metadata.namespace ?? '',
      userInfo: FLUX,
    }),
    variables,
    ...(!object.metadata.namespace ? { namespaceObject: null } : namespace && { namespaceObject: untyped(namespace) }),
  };
  const entries = (field: string) => listAt(spec, [field]).filter(isMap);
  const conditions = entries('matchConditions').map(({ expression }) => evaluate(expression, scope));
  if (conditions.includes(false)) return { objections: [] };
  for (const { name, expression } of entries('variables')) {
    const value = evaluate(expression, scope);
    if (value !== undefined) variables.set(String(name), value);
  }
  const results = entries('validations').map((validation) => ({
    validation,
    result: evaluate(validation.expression, scope),
  }));
  const open = results.filter(({ result }) => result !== true);
  if ([...scopes, ...conditions].includes(undefined)) return { objections: [], unjudged: open.length };
  const objections = open
    .filter(({ result }) => result === false)
    .map(({ validation: { expression, message, messageExpression } }): Objection => {
      const said =
        (messageExpression && evaluate(messageExpression, scope)) || message || `failed expression: ${expression}`;
      const problem = `the admission policy ${policy.metadata.name} objects: ${String(said).trim().replace(/\.$/, '')}`;
      return { path: [], problem, next: 'Make it obey the policy.', isDoubt: !actions.includes('Deny') };
    });
  return { objections, unjudged: open.length - objections.length };
}

/** Undefined where the labels of an unknown Namespace decide. */
function isInScope(match: JsonMap, request: AdmissionRequest): boolean | undefined {
  const { object, namespace } = request;
  const covers = (field: string) => matchesRules(listAt(match, [field]), request, match.matchPolicy !== 'Exact');
  if ((listAt(match, ['resourceRules']).length > 0 && !covers('resourceRules')) || covers('excludeResourceRules'))
    return false;
  if (!selects(mapAt(match, ['objectSelector']), object.metadata.labels)) return false;
  const selector = mapAt(match, ['namespaceSelector']);
  const selected = object.kind === 'Namespace' ? object : namespace;
  if (Object.keys(selector).length === 0 || (!selected && !object.metadata.namespace)) return true;
  return (
    selected &&
    selects(selector, { ...selected.metadata.labels, 'kubernetes.io/metadata.name': selected.metadata.name })
  );
}

function selects(selector: JsonMap, labels: unknown): boolean {
  const holds = ({ key, operator, values }: JsonMap) => {
    const label = valueAt(labels, [String(key)]);
    const isMet = String(operator).endsWith('In') ? listAt(values, []).includes(label) : label !== undefined;
    return isMet === (operator === 'In' || operator === 'Exists');
  };
  return (
    Object.entries(mapAt(selector, ['matchLabels'])).every(([key, value]) => valueAt(labels, [key]) === value) &&
    listAt(selector, ['matchExpressions']).filter(isMap).every(holds)
  );
}
