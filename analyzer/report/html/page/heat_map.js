// Heat maps.

// The first is the theme's own.
const COLOUR_SCALES = {
  Viridis: null,
  Heat: ['#fff3b0', '#fdbb45', '#f06a24', '#b9181f', '#4d0012'],
  'Blue to red': ['#2258a5', '#8db8dc', '#e9e6e1', '#ec9a74', '#ad1f2d'],
  Grey: ['#e6e6e6', '#b8b8b8', '#8a8a8a', '#5c5c5c', '#333333'],
};

// Each takes the sorted values, and maps a value to a share of the scale, and back.
const SPREADS = {
  'Least to most': sorted => makeAxis(extentOf([sorted]), 0),
  'From zero': sorted => makeAxis(extentOf([[0], sorted]), 0),
  Logarithmic: sorted => makeAxis(extentOf([sorted], true), 0),
  // One extreme cell then leaves the others their contrast.
  'By rank': sorted => ({
    share: value => firstWhere(sorted.length, i => sorted[i] >= value) / Math.max(sorted.indexOf(sorted.at(-1)), 1),
    value: share => sorted[Math.round(share * sorted.indexOf(sorted.at(-1)))],
  }),
};

class HeatMap {
  static LEFT = 56;
  static BOTTOM = 20;

  constructor(chart, card) {
    const { xs, ys } = chart.series[0];
    Object.assign(this, { chart, card, values: new Map(xs.map((x, i) => [x, ys[i]])), sorted: [...ys].sort((a, b) => a - b) });
    this.firstRow = Math.floor(xs.reduce((a, b) => Math.min(a, b)) / chart.columns);
    this.rows = Math.floor(xs.reduce((a, b) => Math.max(a, b)) / chart.columns) - this.firstRow + 1;
    this.canvas = card.drawing.appendChild(html('canvas', { role: 'img', 'aria-label': chart.title }));
  }

  cellAt({ x, y }) {
    const column = Math.floor((x - HeatMap.LEFT) / this.width), { columns } = this.chart;
    const cell = (this.firstRow + Math.floor(y / this.height)) * columns + column;
    return column >= 0 && column < columns && this.values.has(cell) ? cell : null;
  }

  boxOf(cell) {
    const { width, height, chart: { columns } } = this, gap = Math.min(width, height) > 5 ? 1 : 0;
    return [HeatMap.LEFT + (cell % columns) * width, (Math.floor(cell / columns) - this.firstRow) * height, width - gap, height - gap];
  }

  drawLabels(context) {
    const { LEFT, BOTTOM } = HeatMap, { width, height, rows, chart: { columns } } = this;
    Object.assign(context, { fillStyle: themeColour('muted'), textAlign: 'right' });
    for (let row = 0; row < rows; row += Math.ceil(22 / height)) {
      context.fillText(String((this.firstRow + row) * columns), LEFT - 8, Math.max((row + 0.5) * height, 6));
    }
    context.textAlign = 'center';
    for (let column = 0; column < columns; column += 2 ** Math.max(0, Math.ceil(Math.log2(48 / width)))) {
      context.fillText(`+${column}`, LEFT + (column + 0.5) * width, rows * height + BOTTOM / 2);
    }
  }

  draw(ramp, spread) {
    const { chart, card } = this, largest = card.isFull ? 96 : 48;
    this.width = Math.min((card.drawing.clientWidth - HeatMap.LEFT) / chart.columns, largest);
    this.height = clamp(card.roomFor(640) / this.rows, 1, Math.min(this.width, largest / 2));
    const context = prepareCanvas(this.canvas, card.drawing.clientWidth, this.rows * this.height + HeatMap.BOTTOM);
    for (const [cell, value] of this.values) {
      context.fillStyle = ramp(spread.share(value) || 0);
      context.fillRect(...this.boxOf(cell));
    }
    Object.assign(context, { strokeStyle: themeColour('ink'), lineWidth: 2 });
    for (const cell of selection.keys.map(key => xOfKey(chart, key))) if (this.values.has(cell)) context.strokeRect(...this.boxOf(cell));
    this.drawLabels(context);
  }
}

function mountHeatMap(chart, card) {
  const map = new HeatMap(chart, card), legend = html('div'), { whole, low, high } = extentOf([map.sorted]);
  const choice = (label, options) => html('select', { 'aria-label': label, onchange: draw }, Object.keys(options).map(name => html('option', {}, name)));
  const colours = choice('Colour scale', COLOUR_SCALES), spreads = choice('How values map to colours', SPREADS);

  function draw() {
    const stops = COLOUR_SCALES[colours.value] ?? themeStops(), spread = SPREADS[spreads.value](map.sorted);
    const labels = [0, 0.5, 1].map(spread.value).map(value => formatNumber(whole && high - low > 9 ? Math.round(value) : value));
    map.draw(makeRamp(stops), spread);
    legend.replaceChildren(rampLegend((chart.scaleLabel ?? '') + (spreads.selectedIndex > 1 ? `, ${spreads.value.toLowerCase()}` : ''), labels, stops));
  }

  addTooltip(map.canvas, event => {
    const cell = map.cellAt(pointerIn(map.canvas, event));
    return cell === null ? null : `${chart.xLabel ?? 'Cell'}: ${cell}\n${chart.scaleLabel ?? 'Value'}: ${formatNumber(map.values.get(cell))}`;
  });
  map.canvas.addEventListener('click', event => {
    const cell = map.cellAt(pointerIn(map.canvas, event));
    if (cell !== null && chart.xKey) selection.pick(event, { key: `${chart.xKey} ${cell}` });
  });
  card.header.append(colours, spreads);
  card.figure.append(legend);
  addEventListener('themechange', draw);
  addEventListener('keyselect', draw);
  card.onResize(draw);
  draw();
}
