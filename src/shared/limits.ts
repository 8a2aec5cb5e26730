/** The longest message, draft or instructions, in characters. */
export const MAX_TEXT_LENGTH = 4_000_000;
export const MAX_TITLE_LENGTH = 200;
export const MAX_QUERY_LENGTH = 1000;
