// Draws the visible part of a timeline on a canvas. The cost depends on pixels, not spans.

class TimelineView {
  static RULER = 26;
  static LANE = 20;
  static TRACK_GAP = 6;
  static NARROW = 600;

  constructor(chart, frame) {
    Object.assign(this, { chart, frame, from: chart.start, to: chart.end, span: null, range: null, matches: null });
    this.lanes = chart.lanes.map(({ track, spans: flat }, i) => {
      const opensTrack = i === 0 || chart.lanes[i - 1].track !== track, spans = [];
      for (let at = 0; at < flat.length; at += 6) {
        const [start, length, colour, label, kind, detail] = flat.slice(at, at + 6);
        spans.push({ start, length, end: start + length, colour, track, label: chart.texts[label], kind: chart.texts[kind], detail: chart.texts[detail] });
      }
      return { track, opensTrack, spans };
    });
    this.longestName = chart.categories.reduce((most, { label }) => Math.max(most, columnsOf(label)), 0);
    this.canvas = html('canvas', { role: 'img', 'aria-label': chart.title });
    frame.append(html('div', {}, this.canvas));
    this.redraw = throttled(() => this.draw());
  }

  // A narrow frame has no room beside the lanes, so each track's name goes above them.
  get isNarrow() { return this.frame.clientWidth < TimelineView.NARROW; }
  get nameAbove() { return this.isNarrow ? TimelineView.LANE : 0; }
  get left() { return this.isNarrow ? 4 : Math.min(20 + 6.6 * this.longestName, this.frame.clientWidth / 4); }
  get timePerPixel() { return (this.to - this.from) / (this.frame.clientWidth - this.left - 8); }
  timeAt(x) { return this.from + (x - this.left) * this.timePerPixel; }

  placeLanes() {
    const { RULER, LANE, TRACK_GAP } = TimelineView, gap = TRACK_GAP + this.nameAbove;
    let top = RULER;
    for (const lane of this.lanes) {
      lane.top = top + (lane.opensTrack ? gap : 0);
      top = lane.top + LANE;
    }
    this.canvas.parentNode.style.height = `${top + TRACK_GAP}px`;
  }

  // With its track's name, where both fit.
  scrollTo(lane) {
    const { RULER, LANE, TRACK_GAP } = TimelineView, first = this.lanes.find(({ track }) => track === lane.track);
    this.frame.scrollTop = Math.max(first.top - RULER - TRACK_GAP - this.nameAbove, lane.top + 2 * LANE - this.frame.clientHeight);
  }

  look(from, duration) {
    const { start, end } = this.chart;
    const finest = Math.max(Math.abs(start), Math.abs(end)) * 1e-12;
    duration = clamp(duration, finest, end - start);
    this.from = clamp(from, start, end - duration);
    this.to = this.from + duration;
    this.redraw();
  }

  fit() {
    this.look(this.chart.start, Infinity);
  }

  pan(dx, dy) {
    this.frame.scrollTop -= dy;
    this.look(this.from - dx * this.timePerPixel, this.to - this.from);
  }

  zoom(factor, point) {
    const anchor = point ? this.timeAt(Math.max(point.x, this.left)) : (this.from + this.to) / 2;
    this.look(anchor - (anchor - this.from) / factor, (this.to - this.from) / factor);
  }

  laneAt(y) {
    const down = y + this.frame.scrollTop;
    return y < TimelineView.RULER ? null : this.lanes.find(({ top }) => down >= top && down < top + TimelineView.LANE);
  }

  // The span under the point, or else a thin one just beside it.
  spanAt({ x, y }) {
    const spans = this.laneAt(y)?.spans ?? [], time = this.timeAt(x), reach = 2 * this.timePerPixel;
    const next = firstWhere(spans.length, i => spans[i].end >= time);
    const distance = span => (span ? Math.max(span.start - time, time - span.end, 0) : Infinity);
    const nearest = distance(spans[next]) <= distance(spans[next - 1]) ? spans[next] : spans[next - 1];
    return x >= this.left && distance(nearest) <= reach ? nearest : null;
  }

  drawLabel(context, text, x, y, width, shorten = shortened) {
    const room = Math.floor((width - 8) / 6.4);
    if (room >= 3) context.fillText(shorten(printable(text), room), x + 4, y + TimelineView.LANE / 2, width - 8);
  }

  drawLane(context, { spans }, y, colours) {
    const { from, to, left, timePerPixel, matches } = this;
    for (let i = firstWhere(spans.length, at => spans[at].end >= from); i < spans.length && spans[i].start <= to;) {
      // Of the spans inside one pixel, the longest stands for all, unless another is searched for.
      const start = Math.max(spans[i].start, from);
      let span = spans[i++];
      for (; i < spans.length && spans[i].end <= start + timePerPixel; i++) {
        if (matches ? matches.has(spans[i].label) : spans[i].length > span.length) span = spans[i];
      }
      const x = left + (start - from) / timePerPixel, width = (Math.min(spans[i - 1].end, to) - start) / timePerPixel;
      const colour = colours[span.colour % PALETTE_SIZE];
      context.globalAlpha = matches && !matches.has(span.label) ? 0.3 : 1;
      context.fillStyle = colour.fill;
      context.fillRect(x, y, width > 4 ? width - 1 : Math.max(width, 1), TimelineView.LANE - 1);
      context.fillStyle = colour.ink;
      this.drawLabel(context, span.label, x, y, width);
      if (span === this.span) context.strokeRect(x, y, Math.max(width - 1, 1), TimelineView.LANE - 1);
    }
    context.globalAlpha = 1;
  }

  drawRuler(context, ticks, width) {
    context.fillStyle = themeColour('raised');
    context.fillRect(0, 0, width, TimelineView.RULER);
    context.fillStyle = themeColour('muted');
    this.drawLabel(context, this.chart.xLabel ?? '', 2, 3, this.left);
    for (const { x, label } of ticks) {
      context.fillRect(x, TimelineView.RULER - 8, 1, 8);
      if (x + 3 + context.measureText(label).width < width) context.fillText(label, x + 3, TimelineView.RULER / 2);
    }
  }

  draw() {
    this.placeLanes();
    const { clientWidth: width, clientHeight: height, scrollTop } = this.frame;
    const context = prepareCanvas(this.canvas, width, height), [rule, ink] = ['rule', 'ink'].map(themeColour);
    const xOf = time => clamp(this.left + (time - this.from) / this.timePerPixel, this.left, width);
    const colours = Array.from({ length: PALETTE_SIZE }, (_, i) => {
      const colour = themeColour(`series-${i}`), [red, green, blue] = channelsOf(colour);
      return { fill: colour, ink: 0.3 * red + 0.59 * green + 0.11 * blue < 125 ? '#fff' : '#000' };
    });
    const ticks = linearTicks({ low: this.from, high: this.to }, Math.max(4, Math.floor(width / 130)))
      .map(({ value, label }) => ({ x: Math.round(xOf(value)), label: this.isNarrow ? `${label} ${unitOf(this.chart.xLabel) ?? ''}` : label }));
    context.fillStyle = rule;
    for (const { x } of ticks) context.fillRect(x, 0, 1, height);
    Object.assign(context, { strokeStyle: ink, lineWidth: 2 });
    for (const lane of this.lanes) {
      const y = lane.top - scrollTop;
      if (y < 0 || y > height) continue;
      if (lane.opensTrack) {
        context.fillStyle = rule;
        context.fillRect(0, y - this.nameAbove - TimelineView.TRACK_GAP / 2 - 1, width, 1);
        context.fillStyle = ink;
        this.drawLabel(context, this.chart.categories[lane.track].label, 2, y - this.nameAbove, this.isNarrow ? width : this.left, shortenedInside);
      }
      this.drawLane(context, lane, y, colours);
    }
    this.drawRuler(context, ticks, width);
    if (this.range) {
      const [start, end] = [xOf(this.range.start), xOf(this.range.end)];
      Object.assign(context, { fillStyle: themeColour('accent'), globalAlpha: 0.25 });
      context.fillRect(start, 0, end - start, height);
    }
    Object.assign(this.canvas.dataset, { from: this.from, to: this.to, left: this.left });
  }
}
