declare module 'wink-lexicon/src/*-exceptions.js' {
  /** WordNet's irregular forms, each with its base form. */
  const baseForms: Record<string, string>;
  export default baseForms;
}
