// Loaded into the built app, where it answers a benchmark's questions. As TypeScript it would add a compiler's memory.
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as delay } from 'node:timers/promises';
import { isMainThread } from 'node:worker_threads';

const inMs = ({ user, system }) => (user + system) / 1000;
let stopWatching;

const QUESTIONS = {
  async watch() {
    const histogram = monitorEventLoopDelay({ resolution: 1 });
    histogram.enable();
    let [last, cpu] = [inMs(process.threadCpuUsage()), 0];
    const timer = setInterval(() => {
      const now = inMs(process.threadCpuUsage());
      [last, cpu] = [now, Math.max(cpu, now - last)];
    }, 1);
    stopWatching = () => {
      clearInterval(timer);
      histogram.disable();
      return { wall: histogram.max / 1e6, cpu };
    };
    // The histogram records nothing until its timer has run once.
    await delay(2);
  },
  /** The longest that the event loop stood still since `watch`, and the most CPU time that one of its turns took. */
  async stall() {
    await delay(2);
    return stopWatching();
  },
  memory() {
    globalThis.gc();
    return process.memoryUsage();
  },
  cpu: () => inMs(process.cpuUsage()),
};

if (isMainThread) {
  process.on('message', async (question) => process.send({ answer: await QUESTIONS[question]() }));
  process.on('disconnect', () => process.kill(process.pid));
}
