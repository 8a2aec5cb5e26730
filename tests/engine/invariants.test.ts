import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Gate, Request } from '../simulator/index.ts';
import { NATIVE, openRig } from './rig.ts';

const STEPS = [
  'send',
  'edit',
  'compact',
  'compact a prefix',
  'cancel',
  'late reply',
  'apply anyway',
  'restart',
] as const;

test.each(NATIVE)('$kind: any order of steps keeps the invariants', async ({ kind, account }) => {
  const seen = new Set<string>();
  const property = fc.asyncProperty(
    fc.array(fc.constantFrom(...STEPS), { minLength: 10, maxLength: 24 }),
    async (steps) => {
      const rig = await openRig({ account });
      const conversation = await rig.seed(2, (turn) => [turn === 1 ? 'my cat is Miso.' : 'more', 'Noted.']);
      const allEntries = () =>
        rig.store.sql.all(
          'SELECT entry.* FROM entry JOIN segment ON segment.id = segment WHERE conversation = ? ORDER BY entry.id',
          conversation,
        );
      const applied = () => rig.store.checkpoints.ids(conversation).length;
      let held: { gate: Gate<Request>; request: Request; revision: number; isLive: boolean } | undefined;

      async function compact(upTo?: number) {
        const job = await rig.api.compaction.start({ conversation, upTo }).catch((error) => error.data);
        if (job.code) return expect(job.code).toBe(held?.isLive ? 'busy' : 'nothing-to-compact');
        const gate = rig.sim.hold(kind);
        held = { gate, request: await gate.reached, revision: rig.history(conversation).revision, isLive: true };
      }

      async function endJob(end: () => Promise<unknown>) {
        await end();
        if (!held?.isLive) return;
        expect(await held.request.closed).toBe('aborted');
        held.isLive = false;
      }

      try {
        for (const step of steps) {
          const before = { entries: allEntries(), applied: applied(), revision: rig.history(conversation).revision };
          const messages = await rig.messages(conversation);
          let commits = 0;
          if (step === 'send') expect(await rig.say(conversation, 'What is my cat?')).toBe('Your cat is Miso.');
          if (step === 'edit') {
            await rig.api.chat.send({ conversation, text: 'edited', replacing: messages.at(-2).id });
            expect((await rig.replyEnded(conversation)).failure).toBeNull();
          }
          if (step === 'compact') await compact();
          if (step === 'compact a prefix') await compact(messages.at(-3).id);
          if (step === 'cancel') await endJob(() => rig.api.compaction.cancel({ conversation }));
          if (step === 'restart') await endJob(() => rig.restart());
          if (step === 'late reply' && held) {
            held.gate.release();
            const job = await rig.jobEnded(conversation);
            if (held.isLive) {
              commits = Number(held.revision === before.revision);
              expect(job).toMatchObject(commits ? { status: 'done' } : { problem: { code: 'conflict' } });
            }
            seen.add(held.isLive ? job.status : 'late');
            held = undefined;
          }
          if (step === 'apply anyway') {
            const wasOffered = !!(await rig.job(conversation))?.problem?.choices;
            commits = await rig.api.compaction.choose({ conversation, choice: 'apply-anyway' }).then(
              () => 1,
              () => 0,
            );
            if (!wasOffered) expect(commits).toBe(0);
            if (commits) seen.add('applied anyway');
          }

          const entries = allEntries();
          expect(entries.slice(0, before.entries.length)).toEqual(before.entries);
          expect(applied()).toBe(before.applied + commits);
          expect(rig.history(conversation).revision > before.revision).toBe(
            commits > 0 || entries.length > before.entries.length,
          );
        }
        expect(rig.sim.malformed).toEqual([]);
        expect(rig.disk()).not.toContain('compaction_trigger');
      } finally {
        await rig.close();
      }
    },
  );
  await fc.assert(property, {
    seed: 2027,
    numRuns: 30,
    examples: [[['compact', 'send', 'late reply', 'apply anyway', 'restart', 'send']]],
  });
  expect([...seen].sort()).toEqual(['applied anyway', 'done', 'failed', 'late']);
});
