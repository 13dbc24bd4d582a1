// Starts the page.

function mountTheme() {
  const root = document.documentElement, system = matchMedia('(prefers-color-scheme: dark)');
  const toggle = button('', () => setDark(root.dataset.theme !== 'dark'), 'Switch between light and dark');
  function setDark(dark) {
    root.dataset.theme = dark ? 'dark' : 'light';
    toggle.textContent = dark ? 'Light' : 'Dark';
    dispatchEvent(new Event('themechange'));
  }
  system.addEventListener('change', () => setDark(system.matches));
  document.querySelector('.top').append(toggle);
  setDark(system.matches);
}

// A link for each part of the page, and a list of every table and chart.
function mountNavigation() {
  const parts = { Summary: '#summary', Graph: 'figure.graph', Tables: '.table', Charts: '#charts', Timeline: '.timeline', Notes: '#notes' };
  const links = Object.entries(parts).map(([name, selector]) => [name, document.querySelector(selector)])
    .filter(([, part]) => part).map(([name, part]) => html('a', { href: `#${part.id}` }, name));
  const group = (label, selector) => html('optgroup', { label }, Array.from(document.querySelectorAll(selector),
    card => html('option', { value: card.id }, card.querySelector('h2').textContent)));
  const go = ({ target }) => {
    document.getElementById(target.value).scrollIntoView();
    target.selectedIndex = 0;
  };
  document.querySelector('nav').append(...links);
  document.querySelector('.top').append(html('select', { 'aria-label': 'Go to a table or chart', onchange: go },
    html('option', { hidden: '' }, 'Go to…'), [group('Tables', '.table'), group('Charts', '.chart')].filter(list => list.children.length)));
}

function readChart(figure) {
  const chart = JSON.parse(figure.querySelector('script').textContent);
  chart.series = chart.series.map(({ points, stepped, ...series }) => {
    const xs = [], ys = [];
    for (let i = 0; i < points.length; i += 2) {
      xs.push(stepped && i ? xs.at(-1) + points[i] : points[i]);
      ys.push(points[i + 1]);
    }
    return { ...series, xs, ys };
  });
  return chart;
}

function linkKeys(charts) {
  const parts = charts.flatMap(chart => [chart.series, chart.categories, chart.nodes ?? [], chart.edges ?? []].flat());
  for (const { key } of parts) if (key !== null) selection.known.add(key);
  for (const row of document.querySelectorAll('tr[data-key]')) selection.known.add(row.dataset.key);
  for (const node of document.querySelectorAll('[data-key]')) selection.link(node, node.dataset.key);
  selection.listen();
}

function start() {
  const mounts = { lines: mountLines, bars: mountBars, 'heat-map': mountHeatMap, graph: mountGraph, timeline: mountTimeline };
  const figures = [...document.querySelectorAll('figure.chart')], charts = figures.map(readChart);
  mountNavigation();
  mountTheme();
  linkKeys(charts);
  document.querySelectorAll('.table').forEach(enhanceTable);
  mountDock(charts);
  figures.forEach((figure, i) => mounts[charts[i].kind](charts[i], {
    figure, header: figure.querySelector('header'), drawing: figure.querySelector('.drawing'),
  }));
}

start();
