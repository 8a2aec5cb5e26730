import {
  type ContextMenuParams,
  Menu,
  type MenuItemConstructorOptions,
  type WebContents,
  app,
  clipboard,
} from 'electron';
import type { QuoteMessage } from '../../../shared/bridge.ts';
import { separated } from './menu-template.ts';

type Group = (clicked: ContextMenuParams, contents: WebContents) => MenuItemConstructorOptions[];

const spelling: Group = ({ misspelledWord, dictionarySuggestions }, contents) => {
  if (!misspelledWord) return [];
  if (dictionarySuggestions.length === 0) return [{ label: 'No suggestions', enabled: false }];
  return dictionarySuggestions.map((word) => ({ label: word, click: () => contents.replaceMisspelling(word) }));
};

const dictionary: Group = ({ misspelledWord }, { session }) =>
  misspelledWord
    ? [{ label: 'Add to dictionary', click: () => session.addWordToSpellCheckerDictionary(misspelledWord) }]
    : [];

/** The page's own addresses mean nothing outside it. */
const link: Group = ({ linkURL }) =>
  /^(https?|mailto):/.test(linkURL) ? [{ label: 'Copy link', click: () => void clipboard.writeText(linkURL) }] : [];

const image: Group = ({ mediaType, hasImageContents, srcURL, x, y }, contents) =>
  mediaType === 'image' && hasImageContents
    ? [
        { label: 'Copy image', click: () => contents.copyImageAt(x, y) },
        { label: 'Save image…', click: () => contents.downloadURL(srcURL) },
      ]
    : [];

const text: Group = ({ isEditable, editFlags, selectionText }, contents) => {
  if (isEditable) {
    return [
      { role: 'cut', enabled: editFlags.canCut },
      { role: 'copy', enabled: editFlags.canCopy },
      { role: 'paste', enabled: editFlags.canPaste },
      { role: 'selectAll', label: 'Select all', enabled: editFlags.canSelectAll },
    ];
  }
  if (!selectionText.trim()) return [];
  const quote: QuoteMessage = { type: 'pleat:quote' };
  return [{ role: 'copy' }, { label: 'Quote in your message', click: () => contents.send(quote.type, quote) }];
};

/** Electron has no right-click menu of its own. Where the page shows one, it cancels the event, and none is asked for. */
export function installContextMenu(): void {
  app.on('web-contents-created', (_created, contents) => {
    contents.on('context-menu', (_event, clicked) => {
      const items = separated([spelling, dictionary, link, image, text].map((group) => group(clicked, contents)));
      // The position matters when the menu key opened it.
      const place = clicked.menuSourceType === 'keyboard' && { x: clicked.x, y: clicked.y };
      if (items.length > 0) Menu.buildFromTemplate(items).popup({ ...place });
    });
  });
}
