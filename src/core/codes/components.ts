/** Rendered components. */
export const COMPONENTS_CODES = {};
