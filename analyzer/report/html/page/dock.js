// The strip along the bottom that shows the selected keys' charts and figures.

// Each panel is { title, draw(node) }; it is drawn once it has its size.
function linePanel(chart, keys) {
  const chosen = keys.flatMap(key => chart.series.filter(series => series.key === key && !isLimit(series) && series.xs.length));
  if (!chosen.length) return null;
  return {
    title: chart.title,
    draw(node) {
      const lines = colourLines(chart, chosen), drawing = node.appendChild(html('div', { class: 'drawing' }));
      const legend = lines.length > 1 ? node.appendChild(html('div', { class: 'legend' }, lineLegend(lines))) : null;
      new LinePlot(chart, drawing).draw(lines, Math.max(node.clientHeight - (legend ? legend.offsetHeight + 8 : 2), 110));
    },
  };
}

// A single bar adds nothing to its number, so it gets no panel.
function barPanel(chart, keys) {
  const rows = barsByCategory(chart).flatMap((bars, i) => {
    const { label, key } = chart.categories[i];
    return bars.filter(bar => keys.includes(key) || keys.includes(bar.series.key)).map(bar => ({ label, bar }));
  });
  if (rows.length < 2) return null;
  const manyLabels = new Set(rows.map(row => row.label)).size > 1, manySeries = new Set(rows.map(row => row.bar.series)).size > 1;
  const flat = rows.slice(0, 100).map(({ label, bar }) => ({
    label: [manyLabels && label, manySeries && bar.series.label].filter(Boolean).join(' · ') || label,
    bars: [{ ...bar, from: 0, to: bar.value }],
  }));
  return {
    title: chart.title + (flat.length < rows.length ? ` (the first ${flat.length} bars)` : ''),
    draw: node => node.append(drawBarRows({ ...chart, xLabel: null }, flat, { abreast: 1, mostTicks: 3 })),
  };
}

// Of each table, the first row with the key, with all of its columns.
function figurePanel(key) {
  const found = Array.from(document.querySelectorAll('.table')).flatMap(section => {
    const rows = Array.from(section.querySelectorAll('tr.selected')).filter(row => row.dataset.key === key);
    if (!rows.length) return [];
    const heads = rows[0].closest('table').tHead.rows[0].cells;
    const pairs = Array.from(rows[0].cells).filter(cell => cell.textContent && cell.textContent !== key)
      .map(cell => [heads[cell.cellIndex].textContent, html('span', { class: cell.matches('.bad') ? 'bad' : null }, cell.textContent)]);
    return [{ pairs, title: section.querySelector('h2').textContent + (rows.length > 1 ? ` (1 of ${rows.length} rows)` : '') }];
  });
  if (!found.length) return null;
  return {
    title: found[0].title,
    kind: 'figures',
    draw: node => fill(node, {}, found.map(({ title, pairs }, i) => [i ? html('h3', {}, title) : null, definitions(pairs)])),
  };
}

function mountDock(charts) {
  const title = html('h2'), strip = html('div', { class: 'panels' });
  const dock = document.body.appendChild(html('aside', { class: 'dock', hidden: '', 'aria-label': 'Selection' },
    html('header', {}, title, html('span', { class: 'count' }, 'Ctrl-click others to compare'), button('Close', () => selection.set([]))),
    strip));

  function draw() {
    const { keys } = selection, ofKind = kind => charts.filter(chart => chart.kind === kind);
    const panels = keys.length ? [
      ...ofKind('lines').map(chart => linePanel(chart, keys)),
      ...ofKind('bars').map(chart => barPanel(chart, keys)),
      keys.length === 1 && figurePanel(keys[0]),
    ].filter(Boolean) : [];
    dock.hidden = !panels.length;
    title.textContent = keys.join(', ');
    const nodes = panels.map(() => html('div'));
    strip.replaceChildren(...panels.map((panel, i) => html('div', { class: `panel ${panel.kind ?? ''}` }, html('h3', {}, panel.title), nodes[i])));
    // Last first: the figures take the width that they need, and the charts share the rest.
    for (let i = panels.length - 1; i >= 0; i--) panels[i].draw(nodes[i]);
    document.documentElement.style.setProperty('--dock-height', `${dock.offsetHeight}px`);
  }

  addEventListener('keyselect', draw);
  addEventListener('resize', throttled(draw));
}
