import { type BrowserWindow, type Rectangle, screen } from 'electron';
import Store from 'electron-store';

interface Placement {
  bounds: Rectangle;
  isMaximized: boolean;
}

export const MINIMUM_SIZE = { width: 480, height: 400 };
const DEFAULT_SIZE = { width: 1180, height: 800 };
const CASCADE_PIXELS = 28;

let store: Store<Partial<Placement>> | undefined;

function openStore(): Store<Partial<Placement>> {
  return (store ??= new Store({ name: 'window', clearInvalidConfig: true, configFileMode: 0o600 }));
}

/** A step away from the window in front, else where the last one was closed, else centred. */
export function nextPlacement(front: BrowserWindow | undefined): Placement {
  if (front) {
    const { x, y, ...size } = front.getNormalBounds();
    return { bounds: keepOnScreen({ ...size, x: x + CASCADE_PIXELS, y: y + CASCADE_PIXELS }), isMaximized: false };
  }
  const { bounds, isMaximized } = openStore().store;
  const isUsable = bounds && [bounds.x, bounds.y, bounds.width, bounds.height].every(Number.isInteger);
  return { bounds: keepOnScreen(isUsable ? bounds : centred()), isMaximized: isMaximized === true };
}

export function rememberPlacement(window: BrowserWindow): void {
  window.on('close', () => {
    try {
      openStore().set({ bounds: window.getNormalBounds(), isMaximized: window.isMaximized() });
    } catch (error) {
      // A full disk must not keep the window from closing.
      console.error(error);
    }
  });
}

function centred(): Rectangle {
  const area = screen.getPrimaryDisplay().workArea;
  return {
    ...DEFAULT_SIZE,
    x: area.x + Math.round((area.width - DEFAULT_SIZE.width) / 2),
    y: area.y + Math.round((area.height - DEFAULT_SIZE.height) / 2),
  };
}

/** The display that a window was closed on may be gone or smaller now. */
function keepOnScreen(bounds: Rectangle): Rectangle {
  const area = screen.getDisplayMatching(bounds).workArea;
  const width = clamp(bounds.width, MINIMUM_SIZE.width, area.width);
  const height = clamp(bounds.height, MINIMUM_SIZE.height, area.height);
  const x = clamp(bounds.x, area.x, area.x + area.width - width);
  const y = clamp(bounds.y, area.y, area.y + area.height - height);
  return { x, y, width, height };
}

function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}
