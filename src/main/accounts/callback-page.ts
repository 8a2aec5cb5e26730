const PAGES = {
  done: ['You’re signed in', 'You can close this tab and go back to Pleat.'],
  failed: ['The sign-in didn’t finish', 'Go back to Pleat to see why and to try again.'],
  stale: ['This link is out of date', 'Go back to Pleat and open the sign-in page from there.'],
} as const;

export type CallbackPage = keyof typeof PAGES;

/** What the browser shows when it comes back. Nothing from the request is in it. */
export function callbackPage(page: CallbackPage): string {
  const [title, text] = PAGES[page];
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · Pleat</title>
<style>
  :root { color-scheme: light dark; background: light-dark(#fbfaf8, #161618); color: light-dark(#1e1d21, #e9e8ec) }
  body { display: grid; place-content: center; min-height: 88vh; margin: 0 24px; text-align: center; font: 16px/1.5 system-ui, sans-serif }
  svg { margin: 0 auto 24px; fill: ${page === 'done' ? '#4f5bd5' : '#8b8b93'} }
  h1 { margin: 0 0 6px; font-size: 24px; font-weight: 600; letter-spacing: -0.02em }
  p { margin: 0; color: light-dark(#66646d, #9998a3) }
</style>
<svg width="64" height="64" viewBox="48 48 416 416" aria-hidden="true">
  <rect x="48" y="48" width="416" height="416" rx="94"/>
  <path d="M126 148l78 34v182l-78-34zM256 148l52 34v182l-52-34zM346 148l40 34v182l-40-34z" fill="#fff"/>
  <path d="M204 182l52-34v182l-52 34zM308 182l38-34v182l-38 34z" fill="#fff" opacity=".55"/>
</svg>
<h1>${title}</h1>
<p>${text}</p>
</html>`;
}
