// Turns a chart, as ChartLayout describes it, into the options of ECharts.
'use strict';

const PALETTE = [
  '#3b7ddd', '#f08a24', '#2ca68d', '#e0525b', '#9069d6', '#c9a60a', '#d867b3', '#39b3d7', '#7fa83a', '#96705b',
  '#8fb6f2', '#f7bd85', '#86d6c2', '#f0a0a6', '#c3aded', '#8a7410', '#96357a', '#1f7189', '#4b6b1a', '#8a919c',
];
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 6 });

/** Strings become text nodes, so no value is ever read as markup. */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

const labelOf = (cell) => (cell === null ? 'NULL' : cell === '' ? '(empty)' : cell);
const numberOf = (cell) => (cell !== null && Number.isFinite(Number(cell)) ? Number(cell) : null);
const shortened = (text) => (text.length > 28 ? text.slice(0, 14) + '…' + text.slice(-13) : text);
const figure = (number) => (Math.abs(number) >= 1e4 ? COMPACT.format(number) : String(+number.toPrecision(10)));

/** Times are drawn as the server wrote them, whatever the reader's zone. */
const timeOf = (cell) => Date.parse(cell.length > 10 ? cell.replace(' ', 'T').slice(0, 23) + 'Z' : cell);

/** In the query's order. A heat map's numbers and times are sorted, since its rows may start anywhere. */
function categoriesOf(names, column, sorted) {
  const distinct = [...new Set(names)];
  if (sorted && column.isNumber) distinct.sort((a, b) => (numberOf(a) ?? Infinity) - (numberOf(b) ?? Infinity) || 0);
  if (sorted && column.isTime) distinct.sort();
  return new Map(distinct.map((name, index) => [name, index]));
}

function axisOf(type, name, colors, categories) {
  const formatter = { category: shortened, value: figure, time: { day: '{MMM} {d}', month: '{MMM} {yyyy}' } }[type];
  return {
    type,
    name: shortened(name),
    data: categories && [...categories.keys()],
    nameTextStyle: { color: colors.muted },
    // Without a margin, dates that only touch are all kept and read as one.
    axisLabel: { color: colors.muted, hideOverlap: true, formatter, minMargin: type === 'time' ? 8 : 0 },
    axisLine: { lineStyle: { color: colors.rule } },
    splitLine: { lineStyle: { color: colors.rule } },
  };
}

function rowTip(chart, row) {
  const lines = chart.columns.map((column, at) =>
    element('div', '', column.name + ': ', element('b', '', labelOf(chart.rows[row][at]))));
  return element('div', 'tip', ...lines);
}

function seriesTip(chart, points) {
  const real = points.filter((point) => point.data?.row !== undefined);
  const lines = real.map((point) => {
    const series = chart.series[point.seriesIndex];
    const swatch = element('i', '');
    swatch.style.background = point.color;
    return element('div', '', swatch, series.name + ': ', element('b', '', labelOf(chart.rows[point.data.row][series.column])));
  });
  return element('div', 'tip', real.length ? labelOf(chart.rows[real[0].data.row][chart.x]) : '', ...lines);
}

function heatMapOptions(chart, colors) {
  const xs = categoriesOf(chart.rows.map((row) => labelOf(row[chart.x])), chart.columns[chart.x], true);
  const ys = categoriesOf(chart.series.map((series) => series.name), chart.columns[chart.labels[0]] ?? {}, chart.labels.length === 1);
  const data = chart.series
    .flatMap((series) => series.rows.map((row) => ({
      row,
      value: [xs.get(labelOf(chart.rows[row][chart.x])), ys.get(series.name), numberOf(chart.rows[row][series.column])],
    })))
    .filter((cell) => cell.value[2] !== null);
  const values = data.map((cell) => cell.value[2]);
  const [min, max] = [Math.min(...values), Math.max(...values)];
  const yName = chart.labels.map((at) => chart.columns[at].name).join(' / ');
  return {
    xAxis: axisOf('category', chart.columns[chart.x].name, colors, xs),
    yAxis: { ...axisOf('category', yName, colors, ys), inverse: true, nameLocation: 'start' },
    visualMap: {
      min, max, text: [max, min].map((end) => figure(+end.toPrecision(4))), formatter: figure,
      orient: 'horizontal', right: 0, top: 0, itemWidth: 12, textStyle: { color: colors.muted },
      inRange: { color: colors.dark ? ['#232f45', '#3b7ddd', '#ffe08a'] : ['#e8f0fc', '#5b94e4', '#122c5c'] },
    },
    series: [{ type: 'heatmap', data, progressive: 0 }],
  };
}

function seriesOptions(chart, colors) {
  const names = chart.rows.map((row) => labelOf(row[chart.x]));
  const categories = chart.axis === 'category' ? categoriesOf(names, chart.columns[chart.x], false) : undefined;
  const placeOf = (row) => (categories ? categories.get(names[row]) : chart.axis === 'time' ? timeOf(names[row]) : Number(names[row]));
  // Long names are easier to read beside a bar than under it.
  const sideways = chart.kind === 'bar' && categories?.size <= 25 && [...categories.keys()].join('').length > 60;
  const places = [...new Set(chart.series.flatMap((series) => series.rows.map(placeOf)))].sort((a, b) => a - b);
  const series = chart.series.map(({ name, column, rows }) => {
    let data = rows.map((row) => ({ row, value: [placeOf(row), numberOf(chart.rows[row][column])] }));
    if (chart.stacked) {
      // Layers are stacked point by point, so each needs every place.
      const own = new Map(data.map((point) => [point.value[0], point]));
      data = places.map((place) => ({ row: own.get(place)?.row, value: [place, own.get(place)?.value[1] ?? 0] }));
    }
    if (categories) data.sort((a, b) => a.value[0] - b.value[0]);
    if (sideways) data.forEach((point) => point.value.reverse());
    const isAlone = (point, at) => point.value[1] !== null && [-1, 1].every((side) => (data[at + side]?.value[1] ?? null) === null);
    return {
      name,
      data,
      type: chart.kind === 'area' ? 'line' : chart.kind,
      stack: chart.stacked ? 'all' : undefined,
      areaStyle: chart.kind === 'area' ? { opacity: chart.stacked ? 0.65 : 0.25 } : undefined,
      showSymbol: data.length <= 40 || data.some(isAlone),
      symbol: 'circle',
      symbolSize: chart.kind === 'scatter' && chart.rows.length < 1000 ? 7 : 4,
      barMaxWidth: 60,
      // ECharts gives the dot under the pointer this level, and warns if it is unset.
      zlevel: 0,
      progressive: 0,
    };
  });
  const measures = [...new Set(chart.series.map(({ column }) => chart.columns[column].name))];
  const along = { ...axisOf(chart.axis, chart.columns[chart.x].name, colors, categories), scale: true };
  const across = { ...axisOf('value', measures.length === 1 ? measures[0] : '', colors), scale: chart.kind === 'scatter' };
  if (chart.axis === 'value' && chart.kind !== 'scatter') Object.assign(along, { min: 'dataMin', max: 'dataMax' });
  if (chart.axis === 'time' && names.every((name) => name.length <= 10)) along.minInterval = 86_400_000;
  if (categories && !sideways && [...categories.keys()].join('').length > 100) along.axisLabel.rotate = 40;
  return {
    xAxis: sideways ? across : along,
    yAxis: sideways ? { ...along, inverse: true, nameLocation: 'start' } : across,
    legend: {
      type: 'scroll', top: 0, icon: 'circle', formatter: shortened, inactiveColor: colors.muted + '99',
      textStyle: { color: colors.ink }, pageTextStyle: { color: colors.muted }, pageIconColor: colors.muted,
    },
    dataZoom: [{ type: 'inside', zoomOnMouseWheel: 'ctrl', disabled: sideways, filterMode: 'none' }],
    series,
  };
}

function chartOptions(chart, colors) {
  const byPoint = chart.kind === 'scatter' || chart.kind === 'heatmap';
  const options = (chart.kind === 'heatmap' ? heatMapOptions : seriesOptions)(chart, colors);
  Object.assign(options.xAxis, { nameLocation: 'middle', nameGap: 28 });
  if (options.xAxis.axisLabel.rotate) options.xAxis.name = '';
  options.yAxis.nameTextStyle.align = 'left';
  return {
    ...options,
    useUTC: true,
    animation: false,
    color: PALETTE,
    grid: { left: 16, right: 32, top: 56, bottom: 28, containLabel: true },
    tooltip: {
      trigger: byPoint ? 'item' : 'axis',
      confine: true,
      backgroundColor: colors.paper,
      borderColor: colors.rule,
      textStyle: { color: colors.ink, fontSize: 12 },
      formatter: (hit) => (byPoint ? rowTip(chart, hit.data.row) : seriesTip(chart, hit)),
    },
  };
}
