// A timeline's gestures, search, and the details of a selection.

const TIMELINE_HINT = 'Click a span for its details. Drag to pan. To zoom, click and then scroll, or hold Ctrl. ' +
  'To measure a range, drag along the ruler or with Shift.';

const formatTime = (chart, time) => withUnit(time, chart.xLabel);
const lengthLabel = chart => chart.lengthLabel ?? 'Duration';

function spanDetails(chart, span) {
  return [
    [chart.lengthLabel ? 'Name' : 'Span', html('b', {}, span.label)], [lengthLabel(chart), formatTime(chart, span.length)],
    ['From', `${formatNumber(span.start)} to ${formatTime(chart, span.end)}`],
    ['Track', chart.categories[span.track].label], ['Kind', span.kind], ['Detail', span.detail],
  ].filter(([, value]) => value);
}

// The range's duration, and the labels that take the most time inside it.
function rangeDetails(chart, lanes, { start, end }) {
  const LISTED = 6, totals = new Map();
  for (const { spans } of lanes) {
    for (let i = firstWhere(spans.length, at => spans[at].end > start); i < spans.length && spans[i].start < end; i++) {
      const { label } = spans[i], total = totals.get(label) ?? { label, time: 0, count: 0 };
      total.time += Math.min(spans[i].end, end) - Math.max(spans[i].start, start);
      total.count++;
      totals.set(label, total);
    }
  }
  const ranked = [...totals.values()].sort((a, b) => b.time - a.time);
  return [
    ['Range', `${formatNumber(start)} to ${formatTime(chart, end)}`], [lengthLabel(chart), html('b', {}, formatTime(chart, end - start))],
    ...ranked.slice(0, LISTED).map(({ label, time, count }) =>
      [label, `${formatTime(chart, time)} in ${formatNumber(count)} span${count === 1 ? '' : 's'}`]),
    ...(ranked.length > LISTED ? [['', `and ${formatNumber(ranked.length - LISTED)} more names`]] : []),
  ];
}

function addTimelineGestures(view, select) {
  const { canvas, chart } = view;
  const timeAt = ({ x }) => clamp(view.timeAt(x), view.from, view.to);
  onDrag(canvas, (start, event) => {
    if (event.shiftKey || start.y < TimelineView.RULER) {
      const anchor = timeAt(start);
      return { move: now => select(null, { start: Math.min(anchor, timeAt(now)), end: Math.max(anchor, timeAt(now)) }) };
    }
    let last = start;
    return {
      move(now) {
        view.pan(now.x - last.x, now.y - last.y);
        last = now;
      },
    };
  });
  canvas.addEventListener('click', event => {
    const point = pointerIn(canvas, event), key = chart.categories[view.laneAt(point.y)?.track]?.key;
    if (point.x < view.left && key) selection.pick(event, { key });
    select(view.spanAt(point), null);
  });
  addTooltip(canvas, event => {
    const point = pointerIn(canvas, event), span = view.spanAt(point);
    if (span) return `${span.label}\n${formatTime(chart, span.length)}`;
    return point.x < view.left ? chart.categories[view.laneAt(point.y)?.track]?.label : null;
  });
}

function mountTimeline(chart, card) {
  const { figure, header, drawing } = card;
  const view = new TimelineView(chart, drawing), details = html('div', { class: 'details' });
  const spans = view.lanes.flatMap(lane => lane.spans), labels = new Set(spans.map(span => span.label));
  let found = [];

  function zoomToSelection() {
    const chosen = view.span ?? view.range, duration = chosen ? chosen.end - chosen.start : 0;
    if (duration) view.look(chosen.start - duration / 20, duration * 1.1);
  }

  function select(span, range) {
    Object.assign(view, { span, range });
    const pairs = span ? spanDetails(chart, span) : range && rangeDetails(chart, view.lanes, range);
    details.replaceChildren(pairs ? definitions(pairs) : html('span', { class: 'count' }, TIMELINE_HINT));
    zoomButton.disabled = !pairs;
    view.redraw();
  }

  // Fades all but the spans that were found, or else those named like a selected key.
  function highlight() {
    const names = found.length ? found.map(span => span.label) : selection.keys.filter(key => labels.has(key));
    view.matches = names.length ? new Set(names) : null;
    view.redraw();
  }

  function search(query) {
    const names = new Set([...labels].filter(label => query && label.toLowerCase().includes(query)));
    found = spans.filter(span => names.has(span.label)).sort((a, b) => a.start - b.start);
    highlight();
    return found;
  }

  function reveal(span) {
    const shown = 3 * span.length || (chart.end - chart.start) / 1000;
    select(span, null);
    view.look(span.start + (span.length - shown) / 2, shown);
    view.scrollTo(view.lanes.find(lane => lane.track === span.track && lane.spans.includes(span)));
  }

  const zoomButton = button('Zoom to selection', zoomToSelection);
  addFinder(header, 'Find spans', search, reveal);
  header.append(zoomButton);
  addZoomControls(drawing, header, view);
  addTimelineGestures(view, select);
  view.canvas.addEventListener('dblclick', zoomToSelection);
  const notes = [
    chart.tooDeep && `Leaves out spans that overlap too many others: ${formatNumber(chart.tooDeep)}.`,
    chart.kinds.length > PALETTE_SIZE && `Colours repeat after ${PALETTE_SIZE} kinds.`,
  ];
  figure.append(html('div', { class: 'legend' }, chart.kinds.slice(0, PALETTE_SIZE).map((kind, i) => legendEntry(kind, seriesColour(i)))),
    details, html('p', { class: 'note' }, notes.filter(Boolean).join(' ')));
  drawing.addEventListener('scroll', view.redraw);
  addEventListener('themechange', view.redraw);
  addEventListener('resize', view.redraw);
  card.onResize(view.redraw);
  addEventListener('keyselect', () => {
    const lane = view.lanes.find(({ track }) => chart.categories[track].key === selection.keys.at(-1));
    if (lane) view.scrollTo(lane);
    highlight();
  });
  select(null, null);
  view.draw();
}
