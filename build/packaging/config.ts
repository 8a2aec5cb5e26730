// electron-builder's settings. Paths start at the project's root.
import type { Configuration, FileSet } from 'electron-builder';

/** Everything else is bundled. Each module ships a binary for every system: only the target's is taken. */
function nativeModules(platform: NodeJS.Platform): FileSet[] {
  const binaries = {
    'better-sqlite3': `prebuilds/${platform}-\${arch}.node`,
    keytar: `prebuilds/${platform}-\${arch}/keytar.node`,
  };
  return Object.entries(binaries).map(([name, binary]) => ({
    from: `node_modules/${name}`,
    to: `node_modules/${name}`,
    filter: ['package.json', 'lib/**', binary],
  }));
}

export default {
  appId: 'app.pleat.desktop',
  copyright: 'Pleat is under the MIT licence',
  artifactName: '${productName}-${version}-${os}-${arch}.${ext}',
  publish: null,
  // Left at `build`, this would keep the window's icon out of the app.
  directories: { buildResources: 'build/packaging' },
  icon: 'build/icon.png',
  extraMetadata: { desktopName: 'pleat.desktop' },
  files: ['out/{main,preload,renderer}/**', 'build/icon.png'],
  extraResources: ['LICENSE', { from: 'out/THIRD-PARTY-NOTICES.txt', to: 'THIRD-PARTY-NOTICES.txt' }],
  // Stops it from rebuilding and collecting the dependencies, one of which is Node itself.
  beforeBuild: () => false,
  asar: { smartUnpack: false },
  asarUnpack: '**/*.node',
  electronFuses: {
    runAsNode: false,
    enableNodeOptionsEnvironmentVariable: false,
    enableNodeCliInspectArguments: false,
    grantFileProtocolExtraPrivileges: false,
    enableCookieEncryption: true,
    onlyLoadAppFromAsar: true,
    enableEmbeddedAsarIntegrityValidation: true,
    // Setting a fuse breaks the signature, without which Apple silicon starts nothing.
    resetAdHocDarwinSignature: true,
  },
  mac: { target: 'dmg', category: 'public.app-category.productivity', files: nativeModules('darwin') },
  win: { target: 'nsis', files: nativeModules('win32') },
  linux: { target: ['AppImage', 'tar.gz'], category: 'Utility', syncDesktopName: true, files: nativeModules('linux') },
  // The default is `--no-sandbox`.
  appImage: { executableArgs: [] },
} satisfies Configuration;
