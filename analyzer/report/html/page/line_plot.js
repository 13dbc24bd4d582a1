// Draws lines in bands that share an x axis: one band for all, or a panel for each.

const isLimit = series => series.style === 'limit';
const spansChart = series => isLimit(series) && series.xs.length === 1;

class LinePlot {
  static TOP = 22;
  static BOTTOM = 38;
  static HEADING = 32;
  static LETTER = 6.6;

  constructor(chart, node) {
    Object.assign(this, { chart, node, bands: [], zoomed: null });
    addTooltip(node, event => this.describe(pointerIn(node, event)));
    node.addEventListener('pointerleave', () => this.mark(0, 0));
    node.addEventListener('dblclick', () => this.zoom(null));
    onDrag(node, start => ({
      move: now => this.mark(Math.min(start.x, now.x), Math.abs(now.x - start.x)),
      end: now => this.zoom(Math.abs(now.x - start.x) < 4 ? this.zoomed : [start.x, now.x].map(x => this.valueAt(x))),
    }));
  }

  valueAt(x) {
    return this.x.value(clamp((x - this.left) / this.width, 0, 1));
  }

  bandAt({ y }) {
    return this.bands.find(band => y <= band.top + band.height + 4) ?? this.bands.at(-1);
  }

  dotsAt(point) {
    const band = this.bandAt(point);
    return dotsNear(band.lines, (x, y) => Math.hypot(
      this.left + this.x.share(x) * this.width - point.x, band.top + (1 - band.y.share(y)) * band.height - point.y));
  }

  // The key of what a click there means: a dot, an item of the x axis, or a panel's series.
  keyAt(point) {
    const { chart } = this, band = this.bandAt(point), { series } = band.lines[0];
    if (chart.scatter) return this.dotsAt(point)[0]?.key;
    if (chart.xKey && point.y >= band.top && series.xs.length) return describeX(chart, series.xs[pointAt(series, this.valueAt(point.x))]);
    return band.heading ? series.key : null;
  }

  mark(x, width) {
    fill(this.cursor, { x, width }, []);
  }

  zoom(ends) {
    this.zoomed = ends;
    this.draw(this.bands, this.height);
  }

  describe(point) {
    const { chart } = this;
    if (chart.scatter) return describeDots(chart, this.dotsAt(point));
    if (point.x < this.left) return null;
    this.mark(point.x, 1);
    return html('div', {}, this.bandAt(point).lines.filter(({ series }) => series.xs.length).slice(0, PALETTE_SIZE)
      .map(({ series, colour }) => readingRow(chart, series.label, colour, readCurve(chart, series, this.valueAt(point.x)))));
  }

  // The y axis fits what the zoom leaves in view, with the points just beyond it.
  yExtent({ lines, heading }, { low, high }) {
    const { scatter, logY } = this.chart, log = heading ? lines[0].series.logY : logY;
    const inView = ({ xs }, i) => (scatter ? xs[i] >= low && xs[i] <= high : !(xs[i + 1] < low || xs[i - 1] > high));
    const values = lines.map(({ series }) => series.ys.filter((_, i) => isLimit(series) || inView(series, i)));
    return extentOf(scatter ? values : [[0], ...values], log);
  }

  layOut(width, height) {
    const { TOP, BOTTOM, HEADING, LETTER } = LinePlot, { logX, scatter } = this.chart;
    const all = this.bands.flatMap(band => band.lines.map(line => line.series));
    const whole = extentOf(all.filter(series => !spansChart(series)).map(series => series.xs), logX);
    const xs = this.zoomed ? { ...extentOf([this.zoomed], logX), whole: whole.whole } : whole;
    const top = this.chart.yLabel ? TOP : 6, each = (height - top - BOTTOM) / this.bands.length;
    this.bands.forEach((band, i) => {
      const above = band.heading ? HEADING : 0, tall = each - above;
      const mostTicks = clamp(Math.floor(tall / 18), 2, Math.max(3, Math.floor(tall / 45)));
      Object.assign(band, { top: top + i * each + above, height: tall, y: makeAxis(this.yExtent(band, xs), mostTicks, true) });
    });
    this.left = 12 + LETTER * Math.max(2, ...this.bands.flatMap(band => band.y.ticks.map(tick => tick.label.length)));
    this.width = width - this.left - 20;
    this.x = makeAxis(scatter && !this.zoomed ? padded(xs, 0.01) : xs, Math.floor(width / 80), false);
  }

  drawXAxis(width, height) {
    const { top, height: tall } = this.bands.at(-1);
    const hint = this.zoomed && width > 480 ? ' · double-click to zoom out' : '';
    let free = 0;
    const labels = this.x.ticks.map(({ value, label }) => {
      const x = this.left + this.x.share(value) * this.width, half = label.length * LinePlot.LETTER / 2;
      if (x - half < free || x + half > width) return null;
      free = x + half + 8;
      return svg('text', { class: 'x-tick', x, y: top + tall + 17, 'text-anchor': 'middle' }, label);
    });
    return [...labels, svg('text', { x: width / 2, y: height - 4, 'text-anchor': 'middle' }, (this.chart.xLabel ?? '') + hint)];
  }

  drawGrid({ top, height, y: axis }) {
    const { left, width } = this;
    const across = this.x.ticks.map(({ value }) =>
      svg('path', { class: 'grid', d: `M${Math.round(left + this.x.share(value) * width) + 0.5},${top}v${height}` }));
    let free = Infinity;
    return across.concat(axis.ticks.flatMap(({ value, label }) => {
      const y = Math.round(top + (1 - axis.share(value)) * height) + 0.5;
      if (y > free) return [];
      free = y - 14;
      return [svg('path', { class: 'grid', d: `M${left},${y}h${width}` }),
        svg('text', { x: left - 7, y: y + 4, 'text-anchor': 'end' }, label)];
    }));
  }

  drawHeading({ heading, top, lines: [{ series }] }) {
    if (!heading) return [];
    const peak = series.sliceWidth && series.ys.length ? `peak ${formatNumber(Math.max(...series.ys))}` : '';
    // In a narrow panel the name needs the room, but a logarithmic axis must still say so.
    const columns = Math.floor((this.left + this.width) / 7), log = series.logY ? 'log' : '';
    const hasRoom = columnsOf(heading) + peak.length + 16 <= columns;
    return [
      svg('text', { class: `heading${selection.keys.includes(series.key) ? ' chosen' : ''}`, x: columns > 70 ? this.left : 0, y: top - 10 },
        shortenedInside(heading, columns - (columns > 70 ? 12 : log.length + 1))),
      svg('text', { x: this.left + this.width, y: top - 10, 'text-anchor': 'end' }, [hasRoom && peak, log].filter(Boolean).join(', ')),
    ];
  }

  drawLine(band, { series, colour, faded, dashed, underlay = 0 }) {
    const points = [];
    series.xs.forEach((x, i) => {
      const across = spansChart(series) ? 0 : this.x.share(x), up = band.y.share(series.ys[i]);
      if (Number.isFinite(across + up)) points.push([(across * this.width).toFixed(1), ((1 - up) * band.height).toFixed(1)]);
    });
    const style = points.length === 1 && !isLimit(series) ? 'points' : series.style;
    const step = ([x, y], i) => (style === 'points' || i === 0 ? `M${x},${y}h0` : style === 'steps' ? `H${x}V${y}` : `L${x},${y}`);
    const d = points.map(step).join('') + (spansChart(series) && points.length ? `h${this.width}` : '');
    const thickness = (style !== 'points' ? 1.5 : series.sliceWidth ? 3.5 : 7) + 2 * underlay;
    return [band.heading && points.length > 1 ? this.drawShade(band, series, colour, points, d) : null, svg('path', {
      class: `series ${style}${faded ? ' faded' : ''}${dashed ? ' dashed' : ''}`, 'data-label': series.label, d,
      style: `stroke: ${colour ?? 'var(--bad)'}; stroke-width: ${thickness}px`,
    })];
  }

  // The area under the curve, so that a few short bursts still have a shape.
  drawShade({ height }, series, colour, points, outline) {
    const slice = Math.max(1, this.width * series.sliceWidth / (this.x.high - this.x.low) + 0.3).toFixed(1);
    const d = series.style === 'steps' ? `${outline}V${height}H${points[0][0]}z`
      : series.sliceWidth ? points.map(([x, y]) => `M${x},${y}h${slice}V${height}h-${slice}z`).join('') : null;
    return d && svg('path', { class: 'shade', d, style: `fill: ${colour}` });
  }

  // A rule at each selected item of the x axis, and a ring around each selected dot.
  drawChosen(band) {
    const rules = selection.keys.map(key => this.x.share(xOfKey(this.chart, key))).filter(Number.isFinite)
      .map(share => svg('path', { class: 'chosen-mark', d: `M${share * this.width},0v${band.height}` }));
    return rules.concat(band.lines.flatMap(({ series }) => (series.pointKeys ?? []).map((key, i) => (selection.keys.includes(key) ? svg('circle', {
      class: 'chosen-mark', r: 7, cx: this.x.share(series.xs[i]) * this.width, cy: (1 - band.y.share(series.ys[i])) * band.height,
    }) : null))));
  }

  drawBand(band) {
    const BLEED = 4, area = { width: this.width + 2 * BLEED, height: band.height + 2 * BLEED };
    const lines = [...band.lines].reverse().sort((a, b) => Boolean(b.faded) - Boolean(a.faded));
    return [...this.drawGrid(band), ...this.drawHeading(band), svg('svg', {
      ...area, x: this.left - BLEED, y: band.top - BLEED, viewBox: `${-BLEED} ${-BLEED} ${area.width} ${area.height}`,
    }, lines.flatMap(line => this.drawLine(band, line)), this.drawChosen(band))];
  }

  // Each band is { lines, heading }, and only a panel has a heading.
  draw(bands, height) {
    Object.assign(this, { bands, height });
    const width = this.node.clientWidth;
    this.layOut(width, height);
    this.cursor = svg('rect', { class: 'cursor', y: bands[0].top, height: height - LinePlot.BOTTOM - bands[0].top });
    this.node.replaceChildren(svg('svg', { class: 'plot', width, height, role: 'img', 'aria-label': this.chart.title },
      svg('text', { x: 0, y: 11 }, this.chart.yLabel), bands.flatMap(band => this.drawBand(band)), this.drawXAxis(width, height), this.cursor));
  }
}
