import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import { MAX_TEXT_LENGTH, MAX_TITLE_LENGTH } from '../limits.ts';
import type { Project, SidebarPage } from '../sidebar.ts';

const project = z.object({ project: z.string() });
const projectFields = z.object({
  name: z.string().trim().min(1, 'Type a name.').max(MAX_TITLE_LENGTH, 'That name is too long.'),
  instructions: z.string().trim().max(MAX_TEXT_LENGTH, 'Those instructions are over four million characters.'),
});
const view = z.object({ isArchive: z.boolean(), closedProjects: z.array(z.string()), now: z.int() });

export const sidebar = {
  /** A stretch of rows. With `hold`, it moves along with that place, which the caller last saw at that index. */
  page: oc
    .input(
      view.extend({
        from: z.int().min(0),
        limit: z.int().min(1).max(500),
        hold: z.object({ shelf: z.string(), updatedAt: z.number(), id: z.string(), index: z.int() }).optional(),
      }),
    )
    .output(type<SidebarPage>()),
  /** The conversation listed after or before this one. One that is not in the view comes before the first. */
  neighbour: oc
    .input(view.extend({ conversation: z.string().nullable(), step: z.literal([1, -1]) }))
    .output(type<{ id: string; index: number } | null>()),
  file: oc.input(
    z.object({
      conversation: z.string(),
      changes: z
        .object({
          project: z.string().nullable(),
          isStarred: z.boolean(),
          isArchived: z.boolean(),
          isUnread: z.boolean(),
        })
        .partial(),
    }),
  ),
};

export const projects = {
  get: oc.input(project).output(type<Project>()),
  create: oc.input(projectFields).output(type<Project>()),
  update: oc.input(project.extend(projectFields.shape)),
  /** Its conversations stay, in no project. */
  delete: oc.input(project),
};
