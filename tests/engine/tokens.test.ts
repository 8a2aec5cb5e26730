import { createHash } from 'node:crypto';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { tailTokens } from '../../src/main/compaction/plan.ts';
import { cutMiddle } from '../../src/main/history/retention.ts';
import { countText } from '../../src/main/history/tokens.ts';
import { textOf } from '../simulator/index.ts';
import { Meter } from '../simulator/tokens.ts';
import { startRig } from './rig.ts';

const WINDOW = 8000;

// None of these was used to fit the weights.
const PASSAGES = {
  Chinese:
    '我们打算下个月带父母去云南旅行，大概有十天时间。父亲的膝盖不太好，不能走太远的山路，母亲则很想看看古镇和当地的集市。请帮我安排一条轻松的路线，每天坐车不要超过三个小时，并且告诉我哪些地方需要提前订票。如果遇到下雨，有没有适合在室内参观的地方？',
  Cantonese:
    '我哋聽日去邊度食飯好呢？上次嗰間餐廳雖然幾好食，但係要排好耐隊，而且價錢都唔平。不如試下新開嗰間，聽講佢哋啲點心好出名。',
  'formal Chinese':
    '根据最新的研究报告，半导体产业在全球供应链中占有关键地位。随着人工智能应用快速发展，市场对先进制程的需求持续增加，厂商也纷纷扩大投资。不过专家提醒，电力与水资源的供应，以及专业人才的培养，将是未来十年必须面对的挑战。',
  'literary Chinese':
    '傍晚的雨终于停了，巷子里弥漫着桂花和湿泥土的气味。外婆坐在门槛上剥毛豆，脚边那只橘猫懒洋洋地舔着爪子。她抬头瞥了我一眼，笑着嘟囔：“又瘦了，城里的饭菜到底不养人。”我鼻子一酸，赶紧蹲下去帮她。',
  Japanese:
    '来月、両親を連れて京都へ旅行する予定です。父は膝が悪いので長い坂道は避けたいのですが、母は古いお寺や朝の市場を見たいと言っています。一日の移動が二時間を超えないように、ゆっくり回れるコースを考えてください。雨が降った場合に楽しめる場所も教えてもらえると助かります。',
  Korean:
    '다음 달에 부모님을 모시고 제주도로 여행을 가려고 합니다. 아버지는 무릎이 좋지 않아서 오래 걷기 어렵고, 어머니는 전통 시장과 바닷가 마을을 보고 싶어 하십니다. 하루 이동 시간이 두 시간을 넘지 않도록 여유 있는 일정을 짜 주세요. 비가 올 때 갈 만한 실내 장소도 알려 주시면 좋겠습니다.',
};
const OTHERS = {
  English:
    'We are taking my parents to the coast next month. My father has a bad knee and cannot walk far, while my mother wants to see the old harbour and the market. Please plan an easy route, and tell me which tickets to book ahead.',
  Russian:
    'В следующем месяце мы везём родителей на море. У отца болит колено, и он не может далеко ходить, а мама хочет увидеть старый порт и рынок. Составьте, пожалуйста, спокойный маршрут.',
  Punjabi: 'ਅਗਲੇ ਮਹੀਨੇ ਅਸੀਂ ਆਪਣੇ ਮਾਪਿਆਂ ਨੂੰ ਸਮੁੰਦਰ ਕੰਢੇ ਲੈ ਕੇ ਜਾ ਰਹੇ ਹਾਂ। ਕਿਰਪਾ ਕਰਕੇ ਇੱਕ ਸੌਖਾ ਰਸਤਾ ਦੱਸੋ।',
  Odia: 'ଆସନ୍ତା ମାସରେ ଆମେ ବାପା ମାଆଙ୍କୁ ସମୁଦ୍ର କୂଳକୁ ନେଇ ଯାଉଛୁ। ଦୟାକରି ଏକ ସହଜ ବାଟ କୁହନ୍ତୁ।',
  code: cutMiddle.toString(),
  base64: Array.from({ length: 20 }, (_, seed) => createHash('sha512').update(`${seed}`).digest('base64')).join(''),
  numbers: Array.from({ length: 100 }, (_, row) => `${row},${(row * 7919) / 100}`).join('\n'),
};

const errorOf = (estimate: number, real: number) => Math.abs(estimate / real - 1);

test.each(Object.keys(PASSAGES))('B13: in %s, the meter is within 15 percent and the tail fits', async (language) => {
  const passage = PASSAGES[language];
  const rig = await startRig({ window: WINDOW, settings: { compaction: { ahead: false } } });
  const conversation = await rig.seed(25, () => [passage, passage]);
  const metered = async () => {
    const { instructions, checkpoint, turns } = await rig.api.conversations.meter({ conversation });
    return instructions + checkpoint + turns;
  };
  const real = new Meter();
  const lastTurn = () => rig.sim.requests.findLast((request) => request.kind === 'turn')!.body;

  for (const when of ['before any usage is reported', 'after']) {
    const estimate = await metered();
    await rig.say(conversation, '?');
    expect(errorOf(estimate, real.input(lastTurn())), when).toBeLessThan(0.15);
  }

  while (!(await rig.job(conversation))) await rig.say(conversation, passage);
  const input = lastTurn().input!;
  const tail = input
    .slice(input.findLastIndex((item) => item.type === 'compaction') + 1, -1)
    .filter((item) => item.role !== 'developer');
  expect(textOf(tail[0])).toBe(passage);
  expect(real.items(tail)).toBeLessThanOrEqual(tailTokens(WINDOW));
});

test.each(Object.keys(OTHERS))('%s is estimated within a fifth', (name) => {
  const text = OTHERS[name];
  expect(errorOf(countText(text), countTokens(text))).toBeLessThan(0.2);
});

test('the count never falls as text grows, and a cut fits its budget', () => {
  const text = `${Object.values({ ...PASSAGES, ...OTHERS }).join('\r\n')}🎉\0\ud800`;
  const counts = Array.from({ length: text.length + 1 }, (_, length) => countText(text.slice(0, length)));
  expect(counts).toEqual(counts.toSorted((a, b) => a - b));
  expect(['', ' ', '.'].map(countText)).toEqual([0, 1, 1]);
  for (const budget of [20, 100, 1000]) expect(countText(cutMiddle(text, budget))).toBeLessThanOrEqual(budget);
});
