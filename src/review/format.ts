import { reviewsAsHtml } from './formats/html';
import { reviewsAsJson } from './formats/json';
import { reviewsAsMarkdown } from './formats/markdown';
import { reviewsAsText } from './formats/text';
import { Review, ReviewFormat } from './types';

/** One document about one cluster, or about several. Only text has colour. */
export function formatReview(review: Review | readonly Review[], format: ReviewFormat, { color = false } = {}): string {
  const write = { text: reviewsAsText, markdown: reviewsAsMarkdown, json: reviewsAsJson, html: reviewsAsHtml }[format];
  return write([review].flat(), color);
}
