import { refuseFile } from '../../shared/attachments.ts';
import { MAX_IMAGE_PIXELS } from '../../shared/limits.ts';

/** Servers scale a larger image down themselves, and every request would carry the difference. */
const MAX_SIDE = 2048;
const MAX_UNSCALED_BYTES = 1_000_000;
const JPEG_QUALITY = 0.85;

/** Decodes a file if it is an image, and makes a smaller copy for the model if it is a large one. */
export async function inspectImage(file: File): Promise<{ isUndecodable?: true; scaled?: Blob }> {
  // Without a type, it goes by its content, and a drawing in SVG stays text.
  const blob = new Blob([file]);
  const size = await measure(blob);
  if (size && size.width * size.height > MAX_IMAGE_PIXELS)
    throw refuseFile(file.name, `It has over ${MAX_IMAGE_PIXELS / 1e6} megapixels. Scale it down.`);
  const bitmap = size && (await createImageBitmap(blob).catch(() => null));
  if (!bitmap) return { isUndecodable: true };
  try {
    const scale = Math.min(1, MAX_SIDE / Math.max(bitmap.width, bitmap.height));
    // Servers refuse a GIF that moves, so they get its first frame.
    const isGif = (await blob.slice(0, 3).text()) === 'GIF';
    return scale < 1 || blob.size > MAX_UNSCALED_BYTES || isGif ? { scaled: await redraw(bitmap, scale) } : {};
  } finally {
    bitmap.close();
  }
}

/** Loading reads an image's header, and leaves its pixels packed. */
function measure(blob: Blob): Promise<{ width: number; height: number } | null> {
  const image = new Image();
  return new Promise<HTMLImageElement | null>((resolve) => {
    image.addEventListener('load', () => resolve(image));
    image.addEventListener('error', () => resolve(null));
    image.src = URL.createObjectURL(blob);
  }).finally(() => URL.revokeObjectURL(image.src));
}

function redraw(bitmap: ImageBitmap, scale: number): Promise<Blob> {
  const width = Math.max(1, Math.round(bitmap.width * scale));
  const height = Math.max(1, Math.round(bitmap.height * scale));
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext('2d')!;
  context.fillStyle = 'white';
  context.fillRect(0, 0, width, height);
  context.imageSmoothingQuality = 'high';
  context.drawImage(bitmap, 0, 0, width, height);
  return canvas.convertToBlob({ type: 'image/jpeg', quality: JPEG_QUALITY });
}
