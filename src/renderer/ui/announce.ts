const KEPT_MS = 10_000;

const region = document.createElement('div');
region.className = 'visually-hidden';
region.style.top = '0';
region.setAttribute('aria-live', 'polite');
// What is said repeats what is on screen. A closed root shows it to screen readers, and to nothing that searches the page.
const lines = region.attachShadow({ mode: 'closed' });
document.body.append(region);

/** Has a screen reader say this when it next falls silent. */
export function announce(text: string): void {
  const line = document.createElement('p');
  line.textContent = text;
  lines.append(line);
  setTimeout(() => line.remove(), KEPT_MS);
}
