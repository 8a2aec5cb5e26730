/** The listeners stay, because Ctrl+C arrives twice: from the terminal and through the launcher. */
export function stopRequested(): Promise<string> {
  return new Promise((resolve) => {
    // `disconnect` means that the launcher was killed.
    for (const event of ['SIGINT', 'SIGTERM', 'SIGHUP', 'disconnect']) process.on(event, () => resolve(event));
  });
}
