import type { Exchange } from './conversation.ts';

export const PROJECT = {
  name: 'Sailing club',
  instructions: 'I volunteer at a small sailing club on an estuary. Use metric units, and keep costs low.',
};

interface ShortConversation extends Exchange {
  title: string;
  daysAgo: number;
  isInProject?: true;
  isStarred?: true;
}

/** Short conversations that give the sidebar its shelves, oldest first. */
export const OTHERS: ShortConversation[] = [
  {
    title: 'Finding the commit that broke it',
    daysAgo: 20,
    question: 'A test passed at v1.4 and fails now, 200 commits later. How do I find the culprit?',
    answer:
      'Let Git halve the range for you. It takes about eight runs.\n\n```bash\ngit bisect start HEAD v1.4\ngit bisect run npm test\ngit bisect reset\n```',
  },
  {
    title: 'Everyday sourdough',
    daysAgo: 12,
    isStarred: true,
    question: 'Give me the amounts for one loaf, and for two.',
    answer:
      '| | One loaf | Two |\n|---|--:|--:|\n| Flour | 500 g | 1,000 g |\n| Water | 350 g | 700 g |\n| Starter | 100 g | 200 g |\n| Salt | 10 g | 20 g |\n\nShape it when it has grown by half, whatever the clock says.',
  },
  {
    title: 'Notice for the spring work party',
    daysAgo: 6,
    isInProject: true,
    question: 'Write a short notice asking members to help scrub the slipway on Saturday at nine.',
    answer:
      '> **The slipway is green again.** Join us on Saturday at nine, in boots you do not love. We have brushes for twelve and soup for everyone.',
  },
  {
    title: 'Fewer or less?',
    daysAgo: 4,
    question: 'Is it "fewer than five miles" or "less than five miles"?',
    answer: '**Less.** The five miles are one distance, not five things to count. The same goes for time and money.',
  },
  {
    title: 'Why the sum of odd numbers is square',
    daysAgo: 1,
    question: 'My daughter noticed that 1 + 3 + 5 + 7 is 16. Is it always a square?',
    answer:
      'Always. Lay out a square of coins with side \\(n - 1\\). To make it one larger she must add an L of \\(2n - 1\\) coins, which is the next odd number. So\n\n$$\\sum_{k=1}^{n} (2k - 1) = n^2$$\n\nGive her the coins before the formula.',
  },
];
