/** What the public classes call, loaded on first use, so that an app which only synthesizes does not pay for it. */
export const lazy = {
  arguments: () => require('./arguments') as typeof import('./arguments'),
  diff: () => require('../../workflows/diff/diff') as typeof import('../../workflows/diff/diff'),
  expand: () => require('../../workflows/expand') as typeof import('../../workflows/expand'),
  helm: () => require('../../workflows/render/helm') as typeof import('../../workflows/render/helm'),
  renderOutput: () => require('../../render/output') as typeof import('../../render/output'),
  review: () => require('../../review/review') as typeof import('../../review/review'),
  reviewData: () => require('./review-data') as typeof import('./review-data'),
  usageData: () => require('./usage-data') as typeof import('./usage-data'),
  usageFormats: () => require('../../review/usage/format') as typeof import('../../review/usage/format'),
};
