/** Editing and new projects. */
export const EXPLORE_CODES = {};
