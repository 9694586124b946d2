/** Bootstrap and adoption. */
export const CLUSTER_CODES = {};
