// The selected items' figures, side by side.

// A figure's place in the list: what its table is about, its main columns, and then the details.
const LEADING = 0, MAIN = 1, MINOR = 2;

// Each figure is { name, text, isWords, bad, rank }.
function figuresOfRow(row, key) {
  const heads = row.closest('table').tHead.rows[0].cells;
  const repeatsKey = cell => cell.cellIndex === 0 && (cell.textContent === key || key?.endsWith(` ${cell.textContent}`));
  return Array.from(row.cells).filter(cell => cell.textContent && !repeatsKey(cell)).map(cell => {
    const head = heads[cell.cellIndex], leads = cell.matches('.strong, .good, .bad') || head.matches('.ranked');
    return { name: head.dataset.name, text: cell.textContent, isWords: cell.matches('.text'), bad: cell.matches('.bad'), rank: leads ? LEADING : cell.matches('.detail') ? MINOR : MAIN };
  });
}

// The row that was clicked, or else the one with the key. Of several, none speaks for the rest.
function figuresInTable(section, { key, row }) {
  if (section.contains(row ?? null)) return figuresOfRow(row, key);
  const rows = key === undefined ? [] : Array.from(section.querySelectorAll('tr.selected')).filter(other => other.dataset.key === key);
  if (rows.length > 1) return [{ name: 'rows that match', text: formatNumber(rows.length), rank: MAIN }];
  return rows.length ? figuresOfRow(rows[0], key) : [];
}

// What the series have at an item of the x axis, largest first. Those with no key repeat its row.
function figuresInChart(chart, { key }, hasRow) {
  const x = xOfKey(chart, key);
  if (Number.isNaN(x)) return [];
  return chart.series.filter(series => !isLimit(series) && (series.key !== null || !hasRow))
    .map(series => [series.label, series.ys[series.xs.indexOf(x)]]).filter(([, y]) => y).sort((a, b) => b[1] - a[1])
    .map(([name, y]) => ({ name, text: withUnit(y, chart.yLabel), rank: MAIN }));
}

// Each is { title, columns }, with a list of figures for each item. A clicked row's table leads.
function figureSections(charts, items) {
  const isClicked = section => items.some(({ row }) => section.contains(row ?? null));
  const ofTables = [...document.querySelectorAll('.table')].sort((a, b) => isClicked(b) - isClicked(a))
    .map(section => ({ title: section.querySelector('h2').textContent, columns: items.map(item => figuresInTable(section, item)) }));
  const hasRow = i => ofTables.some(({ columns }) => columns[i].length);
  const ofCharts = charts.map(chart => ({ title: chart.title, columns: items.map((item, i) => figuresInChart(chart, item, hasRow(i))) }));
  return [...ofTables, ...ofCharts].filter(({ columns }) => columns.some(figures => figures.length));
}

function figureRows({ columns }, isWanted) {
  const ranks = new Map();
  for (const { name, rank } of columns.flat()) ranks.set(name, Math.min(rank, ranks.get(name) ?? rank));
  return [...ranks].filter(([, rank]) => isWanted(rank)).sort((a, b) => a[1] - b[1]).map(([name, rank]) =>
    html('tr', { class: rank === LEADING ? 'strong' : null }, html('th', {}, name), columns.map(figures => {
      const figure = figures.find(other => other.name === name);
      return html('td', { class: [figure?.bad && 'bad', figure?.isWords && 'words'].filter(Boolean).join(' ') }, figure && wrappable(figure.text));
    })));
}

// The main figures of every section come before the details of any.
function figureTable(sections, heads) {
  const part = (title, rows) => (rows.length && title ? [html('tr', { class: 'part' }, html('th', { colspan: heads.length + 1 }, title)), ...rows] : rows);
  return html('table', {}, heads.length > 1 ? html('thead', {}, html('tr', {}, html('th'), heads.map(head => html('th', {}, head)))) : null,
    html('tbody', {}, sections.flatMap((section, i) => part(i ? section.title : null, figureRows(section, rank => rank < MINOR))),
      sections.flatMap(section => part(sections.length > 1 ? `${section.title}: more` : 'More', figureRows(section, rank => rank === MINOR)))));
}
