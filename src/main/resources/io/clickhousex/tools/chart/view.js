// The page around the chart. A saved file holds its chart, and a host of MCP Apps sends one.
'use strict';

const root = document.documentElement;
const find = (selector) => document.querySelector(selector);
const systemDark = matchMedia('(prefers-color-scheme: dark)');
let chart = JSON.parse(find('#saved').textContent);
let hostTheme;
let drawing;

function paint() {
  root.dataset.theme = hostTheme ?? (systemDark.matches ? 'dark' : 'light');
  if (!chart || find('#chart').hidden) return;
  const style = getComputedStyle(root);
  const colors = Object.fromEntries(['paper', 'ink', 'muted', 'rule'].map((name) => [name, style.getPropertyValue('--' + name).trim()]));
  drawing ??= echarts.init(find('#chart'));
  drawing.resize();
  drawing.setOption(chartOptions(chart, { ...colors, dark: root.dataset.theme === 'dark' }));
}

function table() {
  const align = (at) => (chart.columns[at].isNumber ? 'number' : '');
  const head = element('tr', '', ...chart.columns.map((column, at) => element('th', align(at), column.name)));
  const rows = chart.rows.map((row) =>
    element('tr', '', ...row.map((cell, at) => element('td', align(at) + (cell === null ? ' null' : ''), cell ?? 'NULL'))));
  return element('table', '', element('thead', '', head), element('tbody', '', ...rows));
}

function openTab(id) {
  for (const section of document.querySelectorAll('section')) section.hidden = section.id !== id;
  for (const button of document.querySelectorAll('nav button')) button.setAttribute('aria-pressed', button.value === id);
  if (id === 'table') find('#table').replaceChildren(table());
  paint();
}

/** Without a chart, the notes say why there is none. */
function show(given, notes) {
  chart = given;
  drawing?.clear();
  document.title = find('h1').textContent = chart?.title ?? 'No chart';
  find('nav').hidden = !chart;
  find('#notes').replaceChildren(...notes.map((note) => element('p', '', note)));
  find('#sql').textContent = chart ? chart.sql + (chart.parameters === '{}' ? '' : '\n\n-- Parameters: ' + chart.parameters) : '';
  openTab(chart && 'chart');
}

function adopt(context) {
  hostTheme = context?.theme ?? hostTheme;
  const background = context?.styles?.variables?.['--color-background-primary'];
  if (background) root.style.setProperty('--color-background-primary', background);
  paint();
}

/** The view's half of MCP Apps: JSON-RPC over postMessage. */
function connect() {
  const send = (message) => parent.postMessage({ jsonrpc: '2.0', ...message }, '*');
  const reportSize = () => send({ method: 'ui/notifications/size-changed', params: { height: Math.ceil(find('main').getBoundingClientRect().height) } });
  addEventListener('message', ({ source, data }) => {
    if (source !== parent || data?.jsonrpc !== '2.0') return;
    const { id, method, params, result } = data;
    if (!method && id === 1) {
      adopt(result?.hostContext);
      send({ method: 'ui/notifications/initialized', params: {} });
      new ResizeObserver(reportSize).observe(find('main'));
    } else if (method === 'ui/notifications/tool-result') {
      const sent = params._meta?.['io.clickhousex/chart'];
      show(sent, sent?.notes ?? (params.content ?? []).map((block) => block.text ?? ''));
    } else if (method === 'ui/notifications/tool-cancelled') {
      show(null, ['The query was cancelled.']);
    } else if (method === 'ui/notifications/host-context-changed') {
      adopt(params);
    } else if (method && id !== undefined) {
      const known = method === 'ping' || method === 'ui/resource-teardown';
      send(known ? { id, result: {} } : { id, error: { code: -32601, message: 'Method not found' } });
    }
  });
  const appInfo = { name: 'mcp-clickhousex chart', version: '1' };
  send({ id: 1, method: 'ui/initialize', params: { protocolVersion: '2026-01-26', appInfo, appCapabilities: {} } });
}

find('nav').addEventListener('click', ({ target }) => target.value && openTab(target.value));
systemDark.addEventListener('change', paint);
new ResizeObserver(() => find('#chart').hidden || drawing?.resize()).observe(find('#chart'));
paint();
if (chart) show(chart, chart.notes);
else connect();
