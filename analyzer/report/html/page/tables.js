// Sorts, filters and pages the tables that the page already holds.

const FIRST_ROWS = 15, MORE_ROWS = 500, PROSE_LENGTH = 60;
const naturalOrder = new Intl.Collator('en', { numeric: true }).compare;

// A phrase such as "about 1,200 cycles lost" sorts by its number. The commas of a shape stay.
function sortValue(cell) {
  const value = cellValue(cell);
  if (typeof value !== 'string' || !value.includes(' ')) return value;
  return value.replace(/\b(about|at least) (?=\d)/g, '').replace(/(?<=^|\s)\d{1,3}(,\d{3})+(?=\s|$)/g, number => number.replaceAll(',', ''));
}

// Unknowns come last in either direction.
function compareValues(a, b, direction) {
  if (a === null || b === null) return (a === null) - (b === null);
  return direction * (typeof a === 'number' && typeof b === 'number' ? a - b : naturalOrder(a, b));
}

class TableGroup {
  constructor(node, refresh) {
    this.node = node;
    this.heads = [...node.querySelectorAll('th')];
    this.body = node.querySelector('tbody');
    this.rows = this.firstOrder = [...this.body.rows];
    this.rankedHead = this.heads.find(head => head.hasAttribute('aria-sort'));
    this.rankedHead?.classList.add('ranked');
    this.nameColumn = this.findNameColumn();
    this.heads[this.nameColumn]?.classList.add('name');
    // A button that reveals only a row or two is a nuisance.
    this.firstLimit = this.limit = this.rows.length > FIRST_ROWS + 10 ? FIRST_ROWS : Infinity;
    const showUpTo = limit => {
      this.limit = limit;
      refresh();
    };
    this.more = button('', () => showUpTo(this.limit + MORE_ROWS));
    this.fewer = button('Show fewer', () => showUpTo(this.firstLimit));
    node.append(this.more, this.fewer);
  }

  // The column that tells the rows apart, which stays in view while the others scroll.
  findNameColumn() {
    const shown = this.heads.filter(head => !head.matches('.detail')), sample = this.rows.slice(0, 50);
    const isTelling = head => new Set(sample.map(row => row.cells[head.cellIndex].textContent)).size > sample.length / 2;
    return (shown.slice(0, 3).find((head, i) => (i === 0 || head.matches('.text')) && isTelling(head)) ?? shown[0])?.cellIndex;
  }

  // The direction 0 brings back the first order, which a tree needs to make sense.
  sort(column, direction) {
    this.heads.forEach(head => head.removeAttribute('aria-sort'));
    (direction ? this.heads[column] : this.rankedHead)?.setAttribute('aria-sort', direction > 0 ? 'ascending' : 'descending');
    this.rows = !direction ? this.firstOrder : this.rows.map(row => [sortValue(row.cells[column]), row])
      .sort((a, b) => compareValues(a[0], b[0], direction)).map(([, row]) => row);
    this.body.replaceChildren(...this.rows);
  }

  // Returns the number of rows that pass the filter.
  show(passes) {
    let count = 0;
    for (const row of this.rows) {
      const hidden = !passes(row) || ++count > this.limit;
      if (row.hidden !== hidden) row.hidden = hidden;
      if (!hidden) this.styleCells(row);
    }
    const rest = count - this.limit;
    this.node.hidden = count === 0;
    this.more.hidden = rest <= 0;
    this.more.textContent = rest > MORE_ROWS ? `Show ${MORE_ROWS} more of ${formatNumber(count)} rows` : `Show all ${formatNumber(count)} rows`;
    this.fewer.hidden = this.limit === this.firstLimit;
    return count;
  }

  styleCells(row) {
    row.cells[this.nameColumn]?.classList.add('name');
    for (const cell of row.cells) {
      if (cell.textContent.length > PROSE_LENGTH) cell.classList.add('prose');
      if (cell.matches('.prose, .name.text') && !cell.children.length) makeWrappable(cell);
    }
  }
}

function enhanceHead(head, sort) {
  head.replaceChildren(...withBreaks(head.textContent.split(/(?<=_)|(?=\()/)));
  const turn = () => {
    const present = { ascending: 1, descending: -1 }[head.getAttribute('aria-sort')];
    const first = head.classList.contains('text') ? 1 : -1;
    sort(head.cellIndex, !present ? first : present === first ? -first : 0);
  };
  fill(head, { tabindex: 0, onclick: turn, onkeydown: event => event.key === 'Enter' && turn() }, []);
}

function columnsButton(section, hiddenCount) {
  const toggle = button(`All columns (+${hiddenCount})`, () => {
    toggle.setAttribute('aria-pressed', section.classList.toggle('all-columns'));
  });
  return toggle;
}

function enhanceTable(section) {
  const groups = Array.from(section.querySelectorAll('.group'), node => new TableGroup(node, refresh));
  if (!groups.length) return;
  const columns = groups[0].heads.flatMap(head => [...new Set([head.dataset.name, head.textContent])]
    .map(name => ({ name, index: head.cellIndex })));
  const total = groups.reduce((sum, group) => sum + group.rows.length, 0);
  const count = html('span', { class: 'count', 'aria-live': 'polite' });
  const hint = html('p', { class: 'note hint', 'aria-live': 'polite' });
  const filter = html('input', {
    type: 'search', placeholder: 'Filter', 'aria-label': 'Filter the rows', oninput: refresh,
    title: 'Words to find, or a comparison such as column>100 or column=text',
  });

  function refresh() {
    const terms = parseFilter(filter.value, columns), passes = row => terms.every(term => term.test(row));
    const passed = groups.reduce((sum, group) => sum + group.show(passes), 0);
    hint.textContent = passed ? '' : printable(filterHint(terms, groups.flatMap(group => group.rows)));
    count.textContent = `${passed < total ? `${formatNumber(passed)} of ` : ''}${formatNumber(total)} row${total === 1 ? '' : 's'}`;
  }

  function sort(column, direction) {
    groups.forEach(group => group.sort(column, direction));
    refresh();
  }

  for (const head of section.querySelectorAll('th')) enhanceHead(head, sort);
  const hiddenCount = groups[0].heads.filter(head => head.classList.contains('detail')).length;
  fill(section.querySelector('header'), {}, [count, total > 1 ? filter : null, hiddenCount ? columnsButton(section, hiddenCount) : null]);
  section.querySelector('header').after(hint);
  for (const row of groups.flatMap(group => group.rows)) selection.link(row, row.dataset.key);
  refresh();
  section.classList.add('ready');
}
