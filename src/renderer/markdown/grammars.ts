import type { LanguageRegistration } from 'shiki/core';

type Load = () => Promise<{ default: LanguageRegistration[] }>;

/** Each grammar is a file of its own, fetched when a code block first names it. */
const GRAMMARS: Record<string, [load: Load, ...aliases: string[]]> = {
  c: [() => import('shiki/langs/c.mjs'), 'h'],
  cpp: [() => import('shiki/langs/cpp.mjs'), 'c++', 'cc', 'hpp'],
  csharp: [() => import('shiki/langs/csharp.mjs'), 'cs', 'c#'],
  css: [() => import('shiki/langs/css.mjs')],
  dart: [() => import('shiki/langs/dart.mjs')],
  diff: [() => import('shiki/langs/diff.mjs'), 'patch'],
  docker: [() => import('shiki/langs/docker.mjs'), 'dockerfile'],
  elixir: [() => import('shiki/langs/elixir.mjs'), 'ex'],
  go: [() => import('shiki/langs/go.mjs'), 'golang'],
  graphql: [() => import('shiki/langs/graphql.mjs'), 'gql'],
  haskell: [() => import('shiki/langs/haskell.mjs'), 'hs'],
  hcl: [() => import('shiki/langs/hcl.mjs'), 'terraform', 'tf'],
  html: [() => import('shiki/langs/html.mjs'), 'vue', 'svelte'],
  ini: [() => import('shiki/langs/ini.mjs'), 'conf', 'env'],
  java: [() => import('shiki/langs/java.mjs')],
  javascript: [() => import('shiki/langs/javascript.mjs'), 'js', 'mjs', 'cjs'],
  json: [() => import('shiki/langs/json.mjs'), 'jsonc', 'jsonl', 'json5'],
  jsx: [() => import('shiki/langs/jsx.mjs')],
  julia: [() => import('shiki/langs/julia.mjs'), 'jl'],
  kotlin: [() => import('shiki/langs/kotlin.mjs'), 'kt'],
  latex: [() => import('shiki/langs/latex.mjs'), 'tex'],
  lua: [() => import('shiki/langs/lua.mjs')],
  make: [() => import('shiki/langs/make.mjs'), 'makefile'],
  markdown: [() => import('shiki/langs/markdown.mjs'), 'md'],
  nix: [() => import('shiki/langs/nix.mjs')],
  'objective-c': [() => import('shiki/langs/objective-c.mjs'), 'objc'],
  perl: [() => import('shiki/langs/perl.mjs')],
  php: [() => import('shiki/langs/php.mjs')],
  powershell: [() => import('shiki/langs/powershell.mjs'), 'ps1', 'pwsh'],
  proto: [() => import('shiki/langs/proto.mjs'), 'protobuf'],
  python: [() => import('shiki/langs/python.mjs'), 'py'],
  r: [() => import('shiki/langs/r.mjs')],
  ruby: [() => import('shiki/langs/ruby.mjs'), 'rb'],
  rust: [() => import('shiki/langs/rust.mjs'), 'rs'],
  scala: [() => import('shiki/langs/scala.mjs')],
  scss: [() => import('shiki/langs/scss.mjs')],
  shellscript: [() => import('shiki/langs/shellscript.mjs'), 'bash', 'sh', 'shell', 'zsh', 'console'],
  sql: [() => import('shiki/langs/sql.mjs')],
  swift: [() => import('shiki/langs/swift.mjs')],
  toml: [() => import('shiki/langs/toml.mjs')],
  tsx: [() => import('shiki/langs/tsx.mjs')],
  typescript: [() => import('shiki/langs/typescript.mjs'), 'ts'],
  xml: [() => import('shiki/langs/xml.mjs'), 'svg'],
  yaml: [() => import('shiki/langs/yaml.mjs'), 'yml'],
  zig: [() => import('shiki/langs/zig.mjs')],
};

export function findGrammar(language: string): { name: string; load: Load } | null {
  for (const [name, [load, ...aliases]] of Object.entries(GRAMMARS)) {
    if (name === language || aliases.includes(language)) return { name, load };
  }
  return null;
}
