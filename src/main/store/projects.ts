import { PleatError } from '../../shared/errors.ts';
import type { Project, ProjectSummary } from '../../shared/sidebar.ts';
import type { Sql } from './sql.ts';

const byName = (a: ProjectSummary, b: ProjectSummary): number => a.name.localeCompare(b.name);

export class Projects {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  /** One that is here already stays as it is, so an import never undoes the user's edits. */
  add({ id, name, instructions }: Project): string {
    this.#sql.run('INSERT OR IGNORE INTO project (id, name, instructions) VALUES (?, ?, ?)', id, name, instructions);
    return id;
  }

  find(id: string | null | undefined): Project | undefined {
    return id ? this.#sql.get('SELECT id, name, instructions FROM project WHERE id = ?', id) : undefined;
  }

  get(id: string): Project {
    const project = this.find(id);
    if (!project) throw new PleatError('not-found', 'There is no such project. It may have been deleted.');
    return project;
  }

  list(): ProjectSummary[] {
    return this.#sql.all<ProjectSummary>('SELECT id, name FROM project').sort(byName);
  }

  update({ id, name, instructions }: Project): void {
    this.#sql.run('UPDATE project SET name = ?, instructions = ? WHERE id = ?', name, instructions, id);
  }

  delete(id: string): void {
    this.#sql.run('DELETE FROM project WHERE id = ?', id);
  }
}
