/** This process's variables without the developer's own account, data folder and keychain. For tests and the demo. */
export function isolatedEnvironment(dataFolder: string): Record<string, string> {
  const inherited = Object.entries(process.env).filter(
    (variable): variable is [string, string] =>
      !/^(OPENAI_|PLEAT_(?!TEST_)|ELECTRON_RUN_AS_NODE|FORCE_COLOR)/.test(variable[0]),
  );
  return {
    ...Object.fromEntries(inherited),
    PLEAT_DATA_DIR: dataFolder,
    ...(process.env.PLEAT_TEST_KEYCHAIN !== '1' && { PLEAT_KEYCHAIN: 'off' }),
  };
}
