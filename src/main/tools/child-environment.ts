const POSIX = /^(PATH|HOME|USER|LOGNAME|SHELL|TMPDIR|TZ|LANG|LANGUAGE|LC_(ALL|COLLATE|CTYPE|MESSAGES|NUMERIC|TIME))$/;
const WINDOWS =
  /^(Path|PathExt|ComSpec|SystemRoot|SystemDrive|WinDir|Temp|Tmp|UserName|UserProfile|HomeDrive|HomePath|(Local)?AppData|ProgramData|ProgramFiles)$/i;

/** What a program that Pleat starts may inherit. It is an allow-list, because a secret can have any name. */
export function childEnvironment(environment: Record<string, string | undefined>): Record<string, string> {
  const allowed = process.platform === 'win32' ? WINDOWS : POSIX;
  return Object.fromEntries(
    Object.entries(environment).flatMap(([name, value]) => (value && allowed.test(name) ? [[name, value]] : [])),
  );
}
