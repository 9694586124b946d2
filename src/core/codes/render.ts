/** Rendering. */
export const RENDER_CODES = {};
