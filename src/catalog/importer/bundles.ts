import { Checkout } from './checkout';
import { TEMPLATE_COMMENT } from './stock';
import { compact, unlessEmpty } from '../../core/json';
import { DEFAULT_VARIANT } from '../conventions';
import { BundleEntry, BUNDLES } from '../types';

/** The folder of the platform chart. */
export const PLATFORM_CHART = 'packages/core/platform';

type Conditions = Pick<BundleEntry, 'systemVariant' | 'oidc' | 'proxyProtocol' | 'listed'>;

const ACTION = /\{\{-?([\s\S]*?)(-?\}\}|$)/g;
const BLOCK = /^(?:if|with|range|define|block) /;
const PACKAGE_INCLUDE = /^include "cozystack\.platform\.package([\w.]*)" \(list "([^"]+)" (?:"([^"]+)"|(\S+))/;

/**
 * Reads which packages each bundle installs, and when. This is no template engine: it understands the few forms that
 * the known templates use, and throws on any other that decides whether a package is installed.
 */
export function readBundles(checkout: Checkout): BundleEntry[] {
  const actionsOf = (file: string) => {
    const template = checkout.text(`${PLATFORM_CHART}/templates/${file}`).replace(TEMPLATE_COMMENT, '');
    return Array.from(template.matchAll(ACTION), ([, action, end]) => (end ? action.trim() : ''));
  };
  const helpers = actionsOf('_helpers.tpl');
  const inline = (action: string): string[] => {
    const name = /^include ("cozystack\.platform\.system\.[\w-]+")/.exec(action)?.[1];
    const start = helpers.indexOf(`define ${name}`);
    const body = helpers.slice(start + 1, helpers.indexOf('end', start));
    // With a block inside, the first `end` is not the helper's own.
    return start < 0 || body.some((each) => BLOCK.test(each)) ? [action] : body;
  };
  return BUNDLES.flatMap((bundle) => entriesOf(bundle, actionsOf(`bundles/${bundle}.yaml`).flatMap(inline)));
}

function entriesOf(bundle: BundleEntry['bundle'], actions: readonly string[]): BundleEntry[] {
  const refuse = (action: string): never => {
    throw new Error(`bundles/${bundle}.yaml has {{ ${action} }}, which src/catalog/importer/bundles.ts cannot read`);
  };
  const entries: BundleEntry[] = [];
  const open: string[] = [];
  for (const action of actions) {
    if (BLOCK.test(action)) open.push(action);
    else if (/^else\b/.test(action)) open.push(`${open.pop()} }} … {{ ${action}`);
    else if (action === 'end') open.pop();
    else if (/^(?:include|template) /.test(action)) {
      const [, helper, name, variant, variable] = PACKAGE_INCLUDE.exec(action) ?? refuse(action);
      const chosen = helper.endsWith('.default') ? DEFAULT_VARIANT : variant;
      // The model takes an entry without a variant for the GPU operator's.
      if (!chosen && variable !== '$gpuVariant') refuse(action);
      const optIn = helper.includes('.optional') ? { listed: name } : {};
      const conditions = open.map((block) => conditionOf(block, bundle) ?? refuse(block));
      entries.push(compact({ package: name, bundle, variant: chosen, ...Object.assign(optIn, ...conditions) }));
    }
  }
  return entries;
}

function conditionOf(block: string, bundle: string): Conditions | undefined {
  const oidc = 'if .Values.authentication.oidc.enabled';
  // A bundle's own switch, with the systems that it allows, is the model's affair.
  if (new RegExp(`^if (?:and )?\\.Values\\.bundles\\.${bundle}\\.enabled(?:$| \\(or \\(eq .*\\)$)`).test(block))
    return {};
  return unlessEmpty(
    compact({
      systemVariant: /^if eq \.Values\.bundles\.system\.variant "([^"]+)"$/.exec(block)?.[1],
      oidc: block === oidc ? true : block === `${oidc} }} … {{ else` ? false : undefined,
      proxyProtocol: block === 'if .Values.publishing.proxyProtocol' || undefined,
      listed:
        block === 'if $gpuEnabled'
          ? 'cozystack.gpu-operator'
          : /^if has "([^"]+)" .*enabledPackages\)?$/.exec(block)?.[1],
    }),
  );
}
