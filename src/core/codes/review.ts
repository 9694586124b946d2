/** Review. */
export const REVIEW_CODES = {};
