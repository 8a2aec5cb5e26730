/** The longest message, draft or instructions, in characters. */
export const MAX_TEXT_LENGTH = 4_000_000;
export const MAX_TITLE_LENGTH = 200;
export const MAX_QUERY_LENGTH = 1000;
/** How long a deletion can be undone. After that, its text leaves the file. */
export const UNDO_LAPSE_MS = 15_000;
