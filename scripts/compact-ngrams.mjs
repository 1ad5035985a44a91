import { pathToFileURL } from 'node:url';

/**
 * An esbuild plugin. eld's table of n-grams is one object literal that takes 90 MB to load, and most of the core's
 * start-up. This bundles the same table as sorted text, in which eld's look-ups are a binary search.
 * @type {import('esbuild').Plugin}
 */
export const compactNgrams = {
  name: 'compact-ngrams',
  setup(build) {
    build.onLoad({ filter: /[\\/]eld[\\/]src[\\/]ngrams[\\/]/ }, async ({ path }) => {
      const { ngrams, ...rest } = (await import(pathToFileURL(path).href)).ngramsData;
      const lines = Object.keys(ngrams)
        .sort()
        .map((ngram) => `\n${ngram}\t${JSON.stringify(ngrams[ngram])}`);
      const contents = `
        const table = ${JSON.stringify(`${lines.join('')}\n`)};
        const ngrams = new Proxy({}, { get: (_, ngram) => (${lookUp})(table, ngram) });
        export const ngramsData = { ...${JSON.stringify(rest)}, ngrams };`;
      return { contents };
    });
  },
};

/**
 * Goes into the bundle as its source text.
 * @param {string} table Lines of an n-gram, a tab and JSON, with a line break before and after each.
 * @param {string} ngram
 * @returns {Record<number, number> | undefined}
 */
function lookUp(table, ngram) {
  for (let low = 1, high = table.length; low < high;) {
    const start = table.lastIndexOf('\n', ((low + high) >> 1) - 1) + 1;
    const [tab, end] = [table.indexOf('\t', start), table.indexOf('\n', start)];
    const found = table.slice(start, tab);
    if (found === ngram) return JSON.parse(table.slice(tab + 1, end));
    if (found < ngram) low = end + 1;
    else high = start;
  }
  return undefined;
}
