// Pans, zooms and links the graph that Graphviz drew.

class GraphView {
  static MARGIN = 14;
  static NATURAL_SCALE = 1.15;
  static LEGIBLE_SCALE = 0.6;

  constructor(frame) {
    this.frame = frame;
    this.picture = frame.querySelector('svg');
    const root = this.picture.querySelector('g');
    root.removeAttribute('transform');
    this.bounds = root.getBBox();
    const scale = Math.min(this.scaleFor(frame.clientWidth, Infinity), 1);
    const height = this.bounds.height * Math.max(scale, GraphView.LEGIBLE_SCALE) + 2 * GraphView.MARGIN;
    frame.style.height = `${clamp(height, 120, Math.max(innerHeight * 0.85, 560))}px`;
    this.fit();
  }

  scaleFor(width, height) {
    const room = 2 * GraphView.MARGIN;
    return Math.min((width - room) / this.bounds.width, (height - room) / this.bounds.height, GraphView.NATURAL_SCALE);
  }

  // Puts the point (x, y) of the drawing in the middle, as far as the drawing's edges allow.
  look(x, y, scale) {
    const { bounds, frame } = this, width = frame.clientWidth / scale, height = frame.clientHeight / scale;
    const within = (middle, start, size, seen) => {
      const play = Math.abs(size - seen) / 2 + GraphView.MARGIN / scale;
      return clamp(middle, start + size / 2 - play, start + size / 2 + play);
    };
    Object.assign(this, { x: within(x, bounds.x, bounds.width, width), y: within(y, bounds.y, bounds.height, height), scale });
    this.picture.setAttribute('viewBox', `${this.x - width / 2} ${this.y - height / 2} ${width} ${height}`);
  }

  fit() {
    const { x, y, width, height } = this.bounds;
    this.look(x + width / 2, y + height / 2, this.scaleFor(this.frame.clientWidth, this.frame.clientHeight));
  }

  pan(dx, dy) {
    this.look(this.x - dx / this.scale, this.y - dy / this.scale, this.scale);
  }

  zoom(factor, point) {
    const { clientWidth: width, clientHeight: height } = this.frame;
    const scale = clamp(this.scale * factor, this.scaleFor(width, height), 4), shift = 1 / this.scale - 1 / scale;
    this.look(this.x + (point ? point.x - width / 2 : 0) * shift, this.y + (point ? point.y - height / 2 : 0) * shift, scale);
  }

  // Brings a part into view, large enough to read.
  reveal(part) {
    const box = (part.querySelector('text') ?? part).getBBox(), x = box.x + box.width / 2, y = box.y + box.height / 2;
    const inView = Math.abs(x - this.x) * this.scale < this.frame.clientWidth / 2 &&
      Math.abs(y - this.y) * this.scale < this.frame.clientHeight / 2;
    if (this.scale < GraphView.LEGIBLE_SCALE) this.look(x, y, 0.9);
    else if (!inView) this.look(x, y, this.scale);
  }
}

// Finds the drawn part of each node or edge, and gives it a tooltip and a wide outline to click.
function linkGraphParts(chart, kind, items, describe) {
  return items.map((item, i) => {
    const pieces = ['', '-rest'].map(end => document.getElementById(`${chart.stem}-${kind}-${i}${end}`)).filter(Boolean);
    for (const piece of pieces) {
      const outline = piece.querySelector('path');
      if (outline) piece.prepend(svg('path', { class: 'halo', d: outline.getAttribute('d') }));
      addTooltip(selection.link(piece, item.key), () => describe(item).filter(Boolean).join('\n'));
    }
    return { ...item, part: pieces[0], pieces };
  }).filter(item => item.part);
}

function colourEdges(edges) {
  const ramp = makeRamp(themeStops());
  for (const { pieces, share } of edges.filter(edge => edge.share !== null && !edge.marked && !edge.involved)) {
    for (const line of pieces.flatMap(piece => [...piece.querySelectorAll('path:not(.halo), polygon')])) {
      line.style.stroke = ramp(share);
      if (line.matches('polygon')) line.style.fill = ramp(share);
    }
  }
}

function mountGraph(chart, card) {
  const { figure, header, drawing } = card;
  drawing.querySelectorAll('title').forEach(title => title.remove());
  const nodes = linkGraphParts(chart, 'node', chart.nodes, node => [node.label, node.detail, node.mark]);
  const edges = linkGraphParts(chart, 'edge', chart.edges, edge =>
    [edge.label, edge.weight !== null && `${chart.scaleLabel ?? 'Weight'}: ${formatNumber(edge.weight)}`]);
  const parts = [...nodes, ...edges], view = new GraphView(drawing);
  const large = view.scale < GraphView.LEGIBLE_SCALE;
  const labelOf = item => (item.label ?? '').toLowerCase();
  const search = query => parts.filter(item => query && labelOf(item).includes(query))
    .sort((a, b) => (labelOf(b) === query) - (labelOf(a) === query));
  const reveal = ({ part, key }) => {
    view.reveal(part);
    if (key !== null) selection.set([key]);
  };
  header.append(html('span', { class: 'count' }, large ? 'Part of the graph: drag to pan, or Fit' : 'Click a part for its details'));
  if (large) {
    view.reveal((parts.find(item => item.mark || item.marked) ?? parts[0]).part);
    addFinder(header, 'Find in the graph', search, reveal);
  }
  addZoomControls(drawing, header, view);
  onDrag(drawing, start => {
    const { x, y } = view;
    return { move: now => view.look(x - (now.x - start.x) / view.scale, y - (now.y - start.y) / view.scale, view.scale) };
  });
  if (chart.legend.length) figure.append(rampLegend((chart.scaleLabel ?? '') + (chart.logScale ? ', logarithmic' : ''), chart.legend));
  addEventListener('keyselect', () => {
    const selected = parts.find(item => item.key === selection.keys.at(-1));
    if (selected) view.reveal(selected.part);
  });
  addEventListener('themechange', () => colourEdges(edges));
  card.onResize(() => (large ? view.pan(0, 0) : view.fit()));
  colourEdges(edges);
}
