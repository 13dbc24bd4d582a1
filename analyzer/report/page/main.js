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

function mountNavigation() {
  document.querySelector('nav').append(...Array.from(document.querySelectorAll('[data-nav]'), section => {
    const name = section.dataset.nav.replaceAll('_', ' ');
    return html('a', { href: `#${section.id}` }, name[0].toUpperCase() + name.slice(1));
  }));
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
  mountTheme();
  mountNavigation();
  linkKeys(charts);
  document.querySelectorAll('.table').forEach(enhanceTable);
  mountDock(charts);
  figures.forEach((figure, i) => mounts[charts[i].kind](charts[i], {
    figure, header: figure.querySelector('header'), drawing: figure.querySelector('.drawing'),
  }));
}

start();
