// The values of a line chart under the pointer.

// The point that the curve shows at x.
function pointAt({ xs, style }, x) {
  const next = firstWhere(xs.length, i => xs[i] > x);
  const holds = style === 'steps' || next === xs.length || x - xs[next - 1] < xs[next] - x;
  return holds ? Math.max(next - 1, 0) : next;
}

function describeX(chart, x) {
  return chart.xKey ? `${chart.xKey} ${x}` : withUnit(x, chart.xLabel);
}

// A slice gives only its peak, so the reading names the whole slice. Steps leave out repeated
// values, and end with a point that is no slice.
function readSlice(chart, series, x) {
  const { xs, ys, sliceWidth: width } = series, isSteps = series.style === 'steps';
  const here = xs[0] + Math.floor(Math.max(x - xs[0], 0) / width) * width, i = pointAt(series, here);
  if (isSteps && i === xs.length - 1) return { y: ys[i], place: ' at the end' };
  const start = isSteps ? here : xs[i];
  if (width === 1) return { y: ys[i], place: ` at ${describeX(chart, start)}` };
  const range = [unitOf(chart.xLabel), formatNumber(start), 'to', formatNumber(start + width - 1)];
  return { y: ys[i], place: `, the peak of ${range.filter(Boolean).join(' ')}` };
}

function readCurve(chart, series, x) {
  if (isLimit(series) && series.ys.every(y => y === series.ys[0])) return { y: series.ys[0], place: '' };
  if (series.sliceWidth) return readSlice(chart, series, x);
  const i = pointAt(series, x);
  return { y: series.ys[i], place: ` at ${describeX(chart, series.xs[i])}` };
}

function readingRow(chart, label, colour, { y, place }) {
  return html('div', {}, legendEntry(`${label}: `, colour), html('b', {}, withUnit(y, chart.yLabel)), place);
}

// Dots come in any order. Gives the nearest to the pointer, and then those that it covers.
function dotsNear(lines, distanceTo) {
  const REACH = 24, RADIUS = 3;
  const dots = lines.filter(line => !isLimit(line.series)).flatMap(line => line.series.xs.map((x, i) => {
    const y = line.series.ys[i];
    return { ...line, x, y, key: line.series.pointKeys?.[i], distance: distanceTo(x, y) };
  })).filter(dot => dot.distance <= REACH).sort((a, b) => a.distance - b.distance);
  return dots.filter(dot => dot.distance <= dots[0].distance + RADIUS);
}

function describeDots(chart, dots) {
  const LISTED = 5;
  if (!dots.length) return null;
  return html('div', {}, dots.slice(0, LISTED).map(({ series, colour, x, y, key }) =>
    readingRow(chart, key ? `${key}, ${series.label}` : series.label, colour, { y, place: ` at ${describeX(chart, x)}` })),
  dots.length > LISTED ? `and ${dots.length - LISTED} more: drag to zoom` : null);
}
