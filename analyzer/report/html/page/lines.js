// Line charts.

const isLimit = series => series.style === 'limit';
const spansChart = series => isLimit(series) && series.xs.length === 1;

// Pairs each series with a colour, and adds the limits that go with them.
function colourLines(chart, chosen) {
  const keys = new Set(chosen.map(series => series.key));
  const belongsElsewhere = limit => limit.key !== null && !keys.has(limit.key) &&
    chart.series.some(series => !isLimit(series) && series.key === limit.key);
  return [
    ...chosen.map((series, i) => ({ series, colour: seriesColour(i) })),
    ...chart.series.filter(series => isLimit(series) && !belongsElsewhere(series)).map(series => ({ series })),
  ];
}

class LinePlot {
  constructor(chart, node) {
    Object.assign(this, { chart, node, lines: [], zoomed: null });
    addTooltip(node, event => this.describe(pointerIn(node, event).x));
    node.addEventListener('pointerleave', () => this.mark(0, 0));
    node.addEventListener('dblclick', () => this.zoom(null));
    onDrag(node, start => ({
      move: now => this.mark(Math.min(start.x, now.x), Math.abs(now.x - start.x)),
      end: now => this.zoom(Math.abs(now.x - start.x) < 4 ? this.zoomed : [start.x, now.x].map(x => this.valueAt(x))),
    }));
  }

  valueAt(x) {
    return this.x.value(clamp((x - this.box.left) / this.box.width, 0, 1));
  }

  mark(x, width) {
    fill(this.cursor, { x, width }, []);
  }

  zoom(ends) {
    this.zoomed = ends;
    this.draw(this.lines, this.height);
  }

  describe(x) {
    if (x < this.box.left) return null;
    const at = this.valueAt(x);
    this.mark(x, 1);
    const rows = this.lines.filter(({ series }) => series.xs.length).map(({ series, colour }) => {
      const { xs, ys } = series, next = firstWhere(xs.length, i => xs[i] > at);
      const holds = series.style === 'steps' || next === xs.length || at - xs[next - 1] < xs[next] - at;
      const i = holds ? Math.max(next - 1, 0) : next;
      const place = spansChart(series) ? '' : ` ${series.style === 'steps' ? 'since' : 'at'} ${formatNumber(xs[i])}`;
      return html('div', {}, legendEntry(`${series.label}: `, colour), html('b', {}, formatNumber(ys[i])), place);
    });
    return html('div', {}, rows.slice(0, PALETTE_SIZE));
  }

  layOut(width, height) {
    const { logX, logY, yLabel } = this.chart, all = this.lines.map(line => line.series);
    this.y = makeAxis(extentOf([[0], ...all.map(series => series.ys)], logY), Math.floor(height / 45), true);
    const left = 14 + (yLabel ? 16 : 0) + 7 * Math.max(...this.y.ticks.map(tick => tick.label.length));
    this.box = { left, top: 8, width: width - left - 20, height: height - 46 };
    const xs = extentOf(all.filter(series => !spansChart(series)).map(series => series.xs), logX);
    const ends = this.zoomed && extentOf([this.zoomed], logX);
    this.x = makeAxis(ends ? { ...ends, whole: xs.whole } : xs, Math.floor(width / 95), false);
  }

  drawAxes(height) {
    const { left, top, width, height: tall } = this.box;
    const across = this.x.ticks.flatMap(({ value, label }) => {
      const x = Math.round(left + this.x.share(value) * width) + 0.5;
      return [svg('path', { class: 'grid', d: `M${x},${top}v${tall}` }),
        svg('text', { x, y: top + tall + 16, 'text-anchor': 'middle' }, label)];
    });
    const up = this.y.ticks.flatMap(({ value, label }) => {
      const y = Math.round(top + (1 - this.y.share(value)) * tall) + 0.5;
      return [svg('path', { class: 'grid', d: `M${left},${y}h${width}` }),
        svg('text', { x: left - 7, y: y + 4, 'text-anchor': 'end' }, label)];
    });
    const hint = this.zoomed ? ' · double-click to zoom out' : '';
    return [...across, ...up,
      svg('text', { x: left + width / 2, y: height - 5, 'text-anchor': 'middle' }, (this.chart.xLabel ?? '') + hint),
      svg('text', { transform: `translate(11,${top + tall / 2}) rotate(-90)`, 'text-anchor': 'middle' }, this.chart.yLabel)];
  }

  drawLine({ series, colour, faded }) {
    const points = [];
    series.xs.forEach((x, i) => {
      const across = spansChart(series) ? 0 : this.x.share(x), up = this.y.share(series.ys[i]);
      if (Number.isFinite(across + up)) points.push([(across * this.box.width).toFixed(1), ((1 - up) * this.box.height).toFixed(1)]);
    });
    const style = points.length === 1 && !isLimit(series) ? 'points' : series.style;
    const step = ([x, y], i) => (style === 'points' || i === 0 ? `M${x},${y}h0` : style === 'steps' ? `H${x}V${y}` : `L${x},${y}`);
    return svg('path', {
      class: `series ${style}${faded ? ' faded' : ''}`, 'data-label': series.label, style: `stroke: ${colour ?? 'var(--bad)'}`,
      d: points.map(step).join('') + (spansChart(series) && points.length ? `h${this.box.width}` : ''),
    });
  }

  draw(lines, height) {
    Object.assign(this, { lines, height });
    const width = this.node.clientWidth, BLEED = 3;
    this.layOut(width, height);
    const area = { width: this.box.width + 2 * BLEED, height: this.box.height + 2 * BLEED };
    const clipped = svg('svg', {
      ...area, x: this.box.left - BLEED, y: this.box.top - BLEED, viewBox: `${-BLEED} ${-BLEED} ${area.width} ${area.height}`,
    }, [...lines].reverse().sort((a, b) => Boolean(b.faded) - Boolean(a.faded)).map(line => this.drawLine(line)));
    this.cursor = svg('rect', { class: 'cursor', y: this.box.top, height: this.box.height });
    this.node.replaceChildren(svg('svg', { class: 'plot', width, height, role: 'img', 'aria-label': this.chart.title },
      this.drawAxes(height), clipped, this.cursor));
  }
}

function lineLegend(lines) {
  return lines.map(({ series, colour }) => legendEntry(series.label, colour, series.key));
}

function mountLines(chart, { figure, header, drawing }) {
  const HEIGHT = 300, all = chart.series.filter(series => !isLimit(series)), added = new Set();
  const plot = new LinePlot(chart, drawing);
  const legend = html('div', { class: 'legend' }), note = html('p', { class: 'note' });
  const dropsValues = all.some(({ xs, ys }) => (chart.logX && xs.some(x => x <= 0)) || (chart.logY && ys.some(y => y <= 0)));

  function draw() {
    const isSelected = series => selection.keys.includes(series.key);
    const chosen = all.filter((series, i) => i < chart.featured || added.has(i) || isSelected(series));
    const lines = colourLines(chart, chosen).map(line => ({ ...line, faded: line.colour && chosen.some(isSelected) && !isSelected(line.series) }));
    plot.draw(lines, HEIGHT);
    legend.replaceChildren(...lineLegend(lines));
    note.textContent = (chosen.length < all.length ? `Shows ${chosen.length} of ${formatNumber(all.length)} series. Select a row, or add a series, to see another. ` : '') +
      (dropsValues ? 'A logarithmic axis leaves out values at or below 0.' : '');
  }

  function add({ target }) {
    const number = Number(target.value);
    added.add(number);
    target.selectedIndex = 0;
    selection.set(all[number].key === null ? [] : [all[number].key]);
  }

  header.append(html('span', { class: 'count' }, 'Drag to zoom'));
  if (all.length > chart.featured) {
    header.append(html('select', { 'aria-label': 'Add a series', onchange: add },
      html('option', { hidden: '' }, 'Add a series…'),
      all.map((series, i) => html('option', { value: i }, series.label)).slice(chart.featured)));
  }
  figure.append(legend, note);
  addEventListener('keyselect', draw);
  onWidthChange(drawing, draw);
  draw();
}
