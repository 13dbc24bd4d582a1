// Sorts, filters and pages the tables that the page already holds.

const FIRST_ROWS = 15, MORE_ROWS = 500, PROSE_LENGTH = 60;
const naturalOrder = new Intl.Collator('en', { numeric: true }).compare;

// A number, a string, or null for an unknown.
function cellValue(cell) {
  if (cell.classList.contains('null')) return null;
  if (cell.classList.contains('text')) return cell.textContent;
  const number = Number(cell.dataset.value ?? cell.textContent.replaceAll(',', ''));
  return Number.isNaN(number) ? cell.textContent : number;
}

// Unknowns come last in either direction.
function compareValues(a, b, direction) {
  if (a === null || b === null) return (a === null) - (b === null);
  return direction * (typeof a === 'number' && typeof b === 'number' ? a - b : naturalOrder(a, b));
}

// Every word must match: "peak>100" compares a column, and anything else is text to find.
function makeFilter(query, columnNames) {
  const tests = query.toLowerCase().replace(/\s*([<>]=?|=)\s*/g, '$1').split(/\s+/).filter(Boolean).map(word => {
    const [, name, relation, figure, percent] = word.match(/^(.+?)([<>]=?|=)(-?[\d,]*\.?\d+)(%?)$/) ?? [];
    const column = columnNames.findIndex(other => other.toLowerCase() === name);
    if (column < 0) return row => row.searchText.includes(word);
    const limit = Number(figure.replaceAll(',', '') + (percent ? 'e-2' : ''));
    return row => {
      const value = cellValue(row.cells[column]);
      return typeof value === 'number' && relation.includes(value < limit ? '<' : value > limit ? '>' : '=');
    };
  });
  return row => tests.every(test => {
    row.searchText ??= Array.from(row.cells, cell => cell.textContent).join('\n').toLowerCase();
    return test(row);
  });
}

class TableGroup {
  constructor(node, refresh) {
    this.node = node;
    this.heads = [...node.querySelectorAll('th')];
    this.body = node.querySelector('tbody');
    this.rows = this.firstOrder = [...this.body.rows];
    this.rankedHead = this.heads.find(head => head.hasAttribute('aria-sort'));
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

  // The direction 0 brings back the first order, which a tree needs to make sense.
  sort(column, direction) {
    this.heads.forEach(head => head.removeAttribute('aria-sort'));
    (direction ? this.heads[column] : this.rankedHead)?.setAttribute('aria-sort', direction > 0 ? 'ascending' : 'descending');
    this.rows = !direction ? this.firstOrder : this.rows.map(row => [cellValue(row.cells[column]), row])
      .sort((a, b) => compareValues(a[0], b[0], direction)).map(([, row]) => row);
    this.body.replaceChildren(...this.rows);
  }

  // Returns the number of rows that pass the filter.
  show(passes) {
    let count = 0;
    for (const row of this.rows) {
      const hidden = !passes(row) || ++count > this.limit;
      if (row.hidden !== hidden) row.hidden = hidden;
      if (!hidden) TableGroup.wrapProse(row);
    }
    const rest = count - this.limit;
    this.node.hidden = count === 0;
    this.more.hidden = rest <= 0;
    this.more.textContent = rest > MORE_ROWS ? `Show ${MORE_ROWS} more of ${formatNumber(count)} rows` : `Show all ${formatNumber(count)} rows`;
    this.fewer.hidden = this.limit === this.firstLimit;
    return count;
  }

  static wrapProse(row) {
    for (const cell of row.cells) if (cell.textContent.length > PROSE_LENGTH) cell.classList.add('prose');
  }
}

function enhanceHead(head, sort) {
  const words = head.textContent.split(/(?<=_)|(?=\()/);
  head.replaceChildren(...words.flatMap((word, i) => (i ? [html('wbr'), word] : [word])));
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
  const columnNames = groups[0].heads.map(head => head.textContent);
  const total = groups.reduce((sum, group) => sum + group.rows.length, 0);
  const count = html('span', { class: 'count', 'aria-live': 'polite' });
  const filter = html('input', {
    type: 'search', placeholder: 'Filter', 'aria-label': 'Filter the rows', oninput: refresh,
    title: 'Words to find, or a comparison such as column>100',
  });

  function refresh() {
    const passes = makeFilter(filter.value, columnNames);
    const passed = groups.reduce((sum, group) => sum + group.show(passes), 0);
    count.textContent = `${passed < total ? `${formatNumber(passed)} of ` : ''}${formatNumber(total)} row${total === 1 ? '' : 's'}`;
  }

  function sort(column, direction) {
    groups.forEach(group => group.sort(column, direction));
    refresh();
  }

  for (const head of section.querySelectorAll('th')) enhanceHead(head, sort);
  const hiddenCount = groups[0].heads.filter(head => head.classList.contains('detail')).length;
  fill(section.querySelector('header'), {}, [count, total > 1 ? filter : null, hiddenCount ? columnsButton(section, hiddenCount) : null]);
  refresh();
  section.classList.add('ready');
}
