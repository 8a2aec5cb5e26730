import { publishConversation } from '../services.ts';
import { Sidebar } from '../store/sidebar.ts';
import { type EngineRouter, type Parts, api } from './base.ts';

export function sidebarRoutes(parts: Parts): Pick<EngineRouter, 'sidebar' | 'projects'> {
  const { store, events } = parts;
  return {
    // An import may write between two of the sidebar's queries, so they share a transaction.
    sidebar: {
      page: api.sidebar.page.handler(({ input }) =>
        store.sql.read(() => new Sidebar(store, input).page(input.from, input.limit, input.hold)),
      ),
      neighbour: api.sidebar.neighbour.handler(({ input }) =>
        store.sql.read(() => new Sidebar(store, input).neighbour(input.conversation, input.step)),
      ),
      file: api.sidebar.file.handler(({ input: { conversation, changes } }) => {
        store.conversations.update(store.conversations.get(conversation).id, changes);
        publishConversation(parts, conversation);
      }),
    },
    projects: {
      get: api.projects.get.handler(({ input }) => store.projects.get(input.project)),
      create: api.projects.create.handler(({ input }) => {
        const project = { ...input, id: crypto.randomUUID() };
        store.projects.add(project);
        events.publish({ type: 'projects' });
        return project;
      }),
      update: api.projects.update.handler(({ input: { project, ...fields } }) => {
        store.projects.update({ ...store.projects.get(project), ...fields });
        events.publish({ type: 'projects' });
      }),
      delete: api.projects.delete.handler(({ input }) => {
        store.projects.delete(input.project);
        events.publish({ type: 'projects', deleted: input.project });
      }),
    },
  };
}
