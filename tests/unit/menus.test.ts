import { expect, test } from 'vitest';
import { menuTemplate } from '../../src/main/hosts/desktop/menu-template.ts';
import { COMMANDS, type Command, NEW_WINDOW } from '../../src/shared/commands.ts';

const actions = { run() {}, openWindow() {}, openDataFolder() {}, reload() {} };

test.each([
  ['darwin', 'Pleat File Edit View Conversation Window Help', 'Pleat', 'Pleat'],
  ['win32', 'File Edit View Conversation Window Help', 'File', 'Help'],
  ['linux', 'File Edit View Conversation Window Help', 'File', 'Help'],
] as const)('the menus on %s hold each command once, in the usual places', (platform, titles, settings, about) => {
  const menus = menuTemplate(platform, actions).map(({ label, submenu = [] }) => ({
    title: label.replace('&', ''),
    names: submenu.map(({ id, role, type, label: text }) => id ?? role ?? text ?? type),
  }));
  const holding = (name: string) =>
    menus.flatMap(({ title, names }) => names.filter((n) => n === name).map(() => title));
  expect(menus.map(({ title }) => title).join(' ')).toBe(titles);
  for (const [id, { menu }] of Object.entries<Command>(COMMANDS)) expect(holding(id), id).toHaveLength(menu ? 1 : 0);
  expect([...holding('settings'), ...holding('about')]).toEqual([settings, about]);
  for (const { names } of menus) expect(names.join()).not.toMatch(/^separator|separator,separator|separator$/);
});

test('no shortcut is taken twice, or is one that a browser keeps without another for the web', () => {
  const commands: Command[] = Object.values(COMMANDS);
  const taken = [NEW_WINDOW.shortcut, ...commands.flatMap(({ shortcut, webShortcut }) => [shortcut, webShortcut])];
  expect(taken.filter((shortcut, index) => shortcut && taken.indexOf(shortcut) < index)).toEqual([]);
  const onWeb = commands
    .filter((command) => !command.isDesktopOnly)
    .map((command) => command.webShortcut ?? command.shortcut);
  const kept = /^(CmdOrCtrl|Ctrl)\+(Shift\+)?([NTWQ]|Tab|PageUp|PageDown)$/;
  expect(onWeb.filter((shortcut = '') => kept.test(shortcut))).toEqual([]);
});
