// Draws each kind of chart from the JAR in Chromium, uses it, and leaves screenshots in ./charts.
// Arguments: the JAR and the browser.
import assert from 'node:assert/strict';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { getToolUiResourceUri, RESOURCE_MIME_TYPE } from '@modelcontextprotocol/ext-apps/app-bridge';
import { buildSync } from 'esbuild';
import { chromium } from 'playwright-core';
import { scratchFolder } from './jar.mjs';

const [jar, executablePath] = process.argv.slice(2);
const MARKUP = '</script><img src=data:, onerror=document.title=1>{a|b}';
const REVENUE = `SELECT toDate('2026-01-01') + intDiv(number, 3) AS day, ['Europe', 'Americas', 'Asia'][1 + number % 3] AS region,
  round(42000 - number % 3 * 11000 + number * (20 + number % 3 * 25) + 3500 * sin(intDiv(number, 3) * 0.9) + sipHash64(number) % 3000) AS revenue
FROM numbers(270)`;
const CHARTS = {
  line: { sql: REVENUE, title: 'Daily revenue by region' },
  area: { sql: REVENUE + ' WHERE number != 100', kind: 'area' },
  bar: { sql: "SELECT ['tea', 'milk', 'rice', 'oil', NULL][1 + number] AS item, 90 - number * 17 AS sold, nullIf(number * 6, 0) AS returned FROM numbers(5)" },
  'bar-long': { sql: "SELECT '/api/v2/customers/orders/' || toString(number) AS path, 9000 - number * 700 AS calls FROM numbers(12)" },
  'bar-time': { sql: "SELECT toDateTime('2026-03-01', 'Asia/Tokyo') + number * 3600 AS hour, 50 + sipHash64(number) % 40 AS errors FROM numbers(24)", kind: 'bar' },
  scatter: { sql: "SELECT round(50 + 40 * sin(number), 2) AS kb, round(kb * (1 + number % 2) + sipHash64(number) % 40, 2) AS ms, ['warm', 'cold'][1 + number % 2] AS cache FROM numbers(600)" },
  heatmap: { sql: "SELECT number % 24 AS hour, ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'][1 + intDiv(number, 24)] AS weekday, round(900 * pow(sin(hour / 7.7), 2) / (1 + (number >= 120))) + sipHash64(number) % 90 AS orders FROM numbers(168)" },
  markup: { sql: 'SELECT {m:String} || toString(number % 2) AS `<b>x</b>`, {m:String} || toString(intDiv(number, 2)) AS s, 1 + number AS n FROM numbers(4)', title: MARKUP, parameters: { m: MARKUP } },
};

async function connect(capabilities) {
  const client = new Client({ name: 'test host', version: '1' }, { capabilities });
  const { PATH, MCP_CLICKHOUSE_DSN } = process.env;
  const env = { PATH, MCP_CLICKHOUSE_DSN, HOME: scratchFolder(), MCP_CLICKHOUSE_TOOLSETS: 'chart', MCP_CLICKHOUSE_PROBE_SECONDS: '30' };
  await client.connect(new StdioClientTransport({ command: 'java', args: ['-jar', jar], env }));
  return client;
}

/** Points at the middle of the first series, and at the other tabs. */
async function use(view, input, result) {
  await view.locator('canvas').first().waitFor();
  const position = await view.evaluate(() => {
    const drawn = echarts.getInstanceByDom(document.querySelector('#chart'));
    const { data } = drawn.getOption().series[0];
    const [x, y] = drawn.convertToPixel({ seriesIndex: 0 }, data[data.length >> 1].value.slice(0, 2));
    return { x, y };
  });
  await view.locator('#chart').hover({ position });
  await view.locator('.tip b').first().waitFor();
  const tip = await view.locator('.tip').textContent();
  await view.getByRole('button', { name: 'Table' }).click();
  assert.equal(await view.locator('tbody tr').count(), result.structuredContent.row_count);
  await view.getByRole('button', { name: 'SQL' }).click();
  assert.ok((await view.locator('#sql').innerText()).startsWith(input.sql));
  await view.getByRole('button', { name: 'Chart' }).click();
  assert.deepEqual(await view.locator('#notes p').allTextContents(), result.structuredContent.notes ?? []);
  assert.equal(await view.locator('img').count(), 0);
  if (input.title === MARKUP) assert.ok(tip.includes(MARKUP) && (await view.title()) === MARKUP);
  await view.locator('#chart').hover({ position });
}

/** The pixels between neighbouring dates on the x axis. */
function gapsBetweenDates() {
  const shapes = echarts.getInstanceByDom(document.querySelector('#chart')).getZr().storage.getDisplayList(true);
  const spans = shapes
    .filter((shape) => /^(2026|Jan|Feb|Mar)/.test(shape.style.text))
    .map((shape) => ({ left: shape.transform[4] + shape.getBoundingRect().x, width: shape.getBoundingRect().width }))
    .sort((a, b) => a.left - b.left);
  return spans.slice(1).map((span, at) => span.left - spans[at].left - spans[at].width);
}

const browser = await chromium.launch({ executablePath });
const page = await browser.newPage({ viewport: { width: 860, height: 600 }, timezoneId: 'America/Denver' });
const faults = [];
page.on('request', (request) => request.url().startsWith('file:') || faults.push(request.url()));
page.on('pageerror', (error) => faults.push(error.message));
page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
const [withApps, without] = await Promise.all([
  connect({ extensions: { 'io.modelcontextprotocol/ui': { mimeTypes: [RESOURCE_MIME_TYPE] } } }),
  connect({}),
]);
try {
  const tool = (await withApps.listTools()).tools.find(({ name }) => name === 'chart_query');
  const html = (await withApps.readResource({ uri: getToolUiResourceUri(tool) })).contents[0].text;
  const host = buildSync({ entryPoints: ['chart-host.mjs'], bundle: true, write: false }).outputFiles[0].text;
  const mount = async (input) => {
    const result = await withApps.callTool({ name: tool.name, arguments: input });
    await page.goto('about:blank');
    await page.addScriptTag({ content: host });
    await page.evaluate((given) => window.mount(given), { html, input, result, theme: 'light' });
    return [page.frames()[1], result];
  };
  for (const [name, input] of Object.entries(CHARTS)) {
    const [view, result] = await mount(input);
    assert.equal(result.structuredContent.path, undefined);
    await page.waitForFunction(() => document.querySelector('iframe').offsetHeight > 400);
    await use(view, input, result);
    if (name === 'bar') await view.getByText('Not drawn: 1 point').waitFor();
    await page.locator('iframe').screenshot({ path: `charts/${name}.png` });
    await page.evaluate(() => window.bridge.setHostContext({ theme: 'dark' }));
    await view.locator('html[data-theme=dark]').waitFor();
    await page.locator('iframe').screenshot({ path: `charts/${name}-dark.png` });
    await page.evaluate(() => window.bridge.teardownResource({}));
    console.log(name, result.content[0].text);
  }
  const [failed] = await mount({ sql: 'SELECT number, 1 FROM numbers(20000)' });
  await failed.getByText('more than 10000 rows').waitFor();
  for (const input of [CHARTS.line, CHARTS.markup]) {
    const result = await without.callTool({ name: tool.name, arguments: input });
    await page.goto('file://' + result.structuredContent.path);
    await use(page.mainFrame(), input, result);
  }
  await page.getByRole('button', { name: 'Table' }).click();
  await page.screenshot({ path: 'charts/file-table.png' });
  const narrow = await without.callTool({ name: tool.name, arguments: CHARTS.line });
  for (const width of [400, 605]) {
    await page.setViewportSize({ width, height: 600 });
    await page.goto('file://' + narrow.structuredContent.path);
    const gaps = await page.evaluate(gapsBetweenDates);
    assert.ok(gaps.length > 1 && Math.min(...gaps) >= 6, `dates at ${width} pixels are ${gaps} apart`);
  }
  assert.deepEqual(faults, []);
} finally {
  await Promise.all([withApps.close(), without.close(), browser.close()]);
}
