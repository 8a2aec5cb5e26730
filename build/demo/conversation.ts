import { readFileSync } from 'node:fs';

export interface Exchange {
  question: string;
  answer: string;
}

export const TITLE = 'Tide gauges for the estuary';

const STATIONS = [
  'North Quay',
  'Ferry Steps',
  'Old Mill',
  'The Bar',
  'Heron Creek',
  'Boatyard',
  'Salt Pans',
  'Town Bridge',
];
const WEEKS = 26;
const REPORTS_A_WEEK = 5;

interface Report {
  station: string;
  week: number;
  /** A made-up figure within the range, the same at every run. */
  figure: (least: number, most: number) => number;
}

/** The season's log: kinds of report that recur, with other stations and figures each time. */
const REPORTS: ((report: Report) => Exchange)[] = [
  ({ station, week, figure }) => {
    const [millivolts, loss] = [figure(3620, 3980), figure(6, 19)];
    const days = Math.floor((millivolts - 3300) / loss);
    return {
      question: `Week ${week}: the battery at ${station} is at ${millivolts} mV and losing about ${loss} mV a day. Do I need to row out?`,
      answer: `The logger stops at 3,300 mV, so at that rate you have about **${days} days**. ${days < 40 ? 'Go on the next calm day, and take a cloth: a panel that charges this badly has usually been visited by cormorants.' : 'It can wait for your usual round. Look again after the next sunny spell, when it should be climbing.'}`,
    };
  },
  ({ station, figure }) => {
    const rows = ['Monday', 'Tuesday', 'Wednesday', 'Thursday'].map((day) => ({
      day,
      predicted: figure(380, 470),
      gap: figure(-9, 24),
    }));
    const worst = rows.reduce((a, b) => (Math.abs(b.gap) > Math.abs(a.gap) ? b : a));
    return {
      question: `High waters at ${station} in cm, predicted then observed: ${rows.map((row) => `${row.predicted}/${row.predicted + row.gap}`).join(', ')}. That's Monday to Thursday. Anything odd?`,
      answer: `| Day | Predicted | Observed | Difference |\n|---|--:|--:|--:|\n${rows.map((row) => `| ${row.day} | ${row.predicted} | ${row.predicted + row.gap} | ${row.gap} cm |`).join('\n')}\n\n${worst.day} stands out. Compare it with the barometer before blaming the gauge: the sea rises about a centimetre for each hectopascal that the pressure falls.`,
    };
  },
  ({ station, figure }) => {
    const lost = figure(20, 260);
    return {
      question: `${station} lost ${lost} of its 1,680 packets this week, mostly around high water.`,
      answer: `That is ${(lost / 16.8).toFixed(1)}%, and the timing is the clue. At high water the signal bounces off the surface and cancels itself at the antenna. In order of effort:\n\n1. Repeat the previous reading in every packet, so a single loss costs nothing.\n2. Raise the antenna by half a metre.\n3. Move to a slower spreading factor, and accept the shorter battery life.`,
    };
  },
  ({ station, figure }) => {
    const minutes = figure(2, 9) * 6;
    return {
      question: `Can you give me a query for gaps longer than ${minutes} minutes at ${station}?`,
      answer: `Compare each reading with the one before it:\n\n\`\`\`sql\nSELECT datetime(previous, 'unixepoch') AS began, (taken_at - previous) / 60 AS minutes\nFROM (\n  SELECT taken_at, lag(taken_at) OVER (ORDER BY taken_at) AS previous\n  FROM reading WHERE station = '${station}'\n)\nWHERE taken_at - previous > ${minutes} * 60;\n\`\`\`\n\nGaps that end at sunrise point to the battery. The rest are usually the radio.`,
    };
  },
  ({ station, figure }) => ({
    question: `The level at ${station} jumped ${figure(70, 160)} cm, stayed there for ${figure(2, 7)} hours and dropped back. It still followed the tide the whole time.`,
    answer: `Something floating was under the sensor, almost certainly a boat: a fixed offset that rides the tide is the height of a deck.\n\nFlag those readings and keep them. Real water never moves more than about 15 cm in six minutes here, which makes both edges easy to find.`,
  }),
  ({ station, week, figure }) => {
    const offset = figure(3, 38);
    return {
      question: `I checked ${station} against the painted staff today. The gauge reads ${offset} mm high.`,
      answer:
        offset < 20
          ? `Leave it. Reading a staff in ripples is good to about 20 mm, so ${offset} mm is agreement. Note it under week ${week}; three checks that lean the same way would mean something.`
          : `That is more than you would misread. Put a spirit level on the bracket, since a sagging arm brings the sensor closer to the water. If it has moved, record a **new height from week ${week}** and leave the earlier one as it is.`,
    };
  },
  ({ station, figure }) => {
    const minutes = figure(9, 42);
    return {
      question: `Write two lines for the club newsletter: high water at ${station} is running ${minutes} minutes after the official table.`,
      answer: `> **Launching at ${station}?** Our own gauge puts high water ${minutes} minutes later than the printed table. You have a little longer to rig, and the last of the flood will still be running when the book says slack.`,
    };
  },
];

function readExchanges(name: string): Exchange[] {
  const [, ...turns] = readFileSync(new URL(name, import.meta.url), 'utf8').split('<!-- you -->');
  return turns.map((turn) => {
    const [question = '', answer = ''] = turn.split('<!-- reply -->');
    return { question: question.trim(), answer: answer.trim() };
  });
}

function season(): Exchange[] {
  let seed = 2027;
  const figure = (least: number, most: number): number => {
    seed = (seed * 48_271) % 2_147_483_647;
    return least + (seed % (most - least + 1));
  };
  return Array.from({ length: WEEKS * REPORTS_A_WEEK }, (_, index) =>
    REPORTS[index % REPORTS.length]!({
      station: STATIONS[figure(0, STATIONS.length - 1)]!,
      week: 1 + Math.floor(index / REPORTS_A_WEEK),
      figure,
    }),
  );
}

export const EXCHANGES = [...readExchanges('opening.md'), ...season(), ...readExchanges('closing.md')];
