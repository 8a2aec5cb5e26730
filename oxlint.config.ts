import { defineConfig, type OxlintOverride } from 'oxlint';

/**
 * The parts of src/main. Each may import only those after it. Two things cut across: services.ts, the type of what
 * engine.ts hands to the parts, and workers/, which runs a part's task in a thread.
 */
const LAYERS = [
  'hosts/',
  'engine.ts',
  'api/',
  'upkeep.ts',
  'chat/',
  'compaction/',
  'transfer/',
  'files/',
  'tools/',
  'search/',
  'accounts/',
  'provider/',
  'store/',
  'history/',
  'settings/',
  'runtime/',
];

const ELECTRON = {
  regex: '^electron(-store)?(/|$)',
  message: 'Only the desktop host and the preload import Electron.',
};
const NODE = { regex: '^node:', message: 'This code runs in a sandboxed page.' };
const OUTSIDE_MAIN = reaching(
  ['renderer/', 'preload/', 'tests/'],
  'The engine knows nothing of the page or the tests.',
);

interface Restriction {
  regex: string;
  message: string;
}

function reaching(paths: string[], message: string): Restriction {
  return { regex: `^(\\.\\.?/)+(${paths.join('|')})`, message };
}

function forbid(files: string, ...patterns: Restriction[]): OxlintOverride {
  return { files: [files], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

function forbidUpward(files: string, above: string[]): OxlintOverride {
  return forbid(files, ELECTRON, OUTSIDE_MAIN, reaching(above, 'A part of src/main imports only those below it.'));
}

export default defineConfig({
  plugins: ['typescript', 'unicorn', 'oxc', 'import'],
  categories: { correctness: 'error' },
  rules: {
    eqeqeq: ['error', 'smart'],
    'import/no-cycle': 'error',
    'no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
    'typescript/no-meaningless-void-operator': 'off',
    // It takes every destructured callback for a method.
    'typescript/unbound-method': 'off',
  },
  overrides: [
    {
      files: ['src/**'],
      rules: {
        'typescript/explicit-function-return-type': ['error', { allowExpressions: true }],
        'typescript/no-explicit-any': 'error',
        'typescript/no-misused-promises': 'error',
        'typescript/no-unsafe-argument': 'error',
        'typescript/no-unsafe-assignment': 'error',
        'typescript/no-unsafe-call': 'error',
        'typescript/no-unsafe-member-access': 'error',
        'typescript/no-unsafe-return': 'error',
      },
    },
    // Of two overrides that match a file, the later wins.
    forbid('src/main/**', ELECTRON, OUTSIDE_MAIN),
    forbid('src/main/hosts/desktop/**', OUTSIDE_MAIN),
    ...LAYERS.slice(1).map((layer, index) =>
      forbidUpward(`src/main/${layer.replace('/', '/**')}`, LAYERS.slice(0, index + 1)),
    ),
    forbid('src/renderer/**', ELECTRON, NODE, reaching(['main/', 'preload/', 'tests/'], 'Use the contract.')),
    forbid('src/preload/**', NODE, reaching(['main/', 'renderer/'], 'The preload imports only src/shared.')),
    forbid(
      'src/shared/**',
      ELECTRON,
      NODE,
      reaching(['main/', 'renderer/', 'preload/', 'tests/'], 'src/shared imports no process.'),
    ),
  ],
});
