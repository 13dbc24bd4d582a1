// A table's filter: words to find, and comparisons such as depth>2. A row must match them all.

const RELATION = '<=|>=|==|!=|<|>|=';
const MULTIPLES = { '': 1, '%': 0.01, k: 1e3, m: 1e6, g: 1e9, b: 1, kib: 2 ** 10, mib: 2 ** 20, gib: 2 ** 30 };

// A number, a string, or null for an unknown.
function cellValue(cell) {
  if (cell.classList.contains('null')) return null;
  if (cell.classList.contains('text')) return cell.textContent;
  const number = Number(cell.dataset.value ?? cell.textContent.replaceAll(',', ''));
  return Number.isNaN(number) ? cell.textContent : number;
}

// Of "12,000", "5%", "1e6" or "2KiB"; otherwise NaN.
function typedNumber(text) {
  const [, digits, suffix] = text.match(/^([-+]?[\d,]*\.?\d+(?:e[-+]?\d+)?)\s*(%|[a-z]*)$/) ?? [];
  return Number((Number(digits?.replaceAll(',', '')) * MULTIPLES[suffix]).toPrecision(15));
}

// A number is found with or without its commas, and a size by its bytes too.
function searchTextOf(row) {
  return row.searchText ??= Array.from(row.cells, cell => {
    const value = cellValue(cell), text = cell.textContent;
    return typeof value !== 'number' ? text : `${text}\n${Number.isInteger(value) ? value : text.replaceAll(',', '')}`;
  }).join('\n').toLowerCase();
}

// What the column holds, for a comparison that no row passes.
function describeColumn(name, cells) {
  const LISTED = 6, known = cells.filter(cell => cellValue(cell) !== null);
  if (!known.length) return `${name} is unknown in every row.`;
  if (known.every(cell => typeof cellValue(cell) === 'number')) {
    known.sort((a, b) => cellValue(a) - cellValue(b));
    return `${name} goes from ${known[0].textContent} to ${known.at(-1).textContent}.`;
  }
  const values = [...new Set(known.map(cell => cell.textContent))].map(text => (text.includes(' ') ? `"${text}"` : text));
  return `${name} has ${values.slice(0, LISTED).join(', ')}${values.length > LISTED ? ' and more' : ''}.`;
}

// Each term is { test(row), hint(rows) }.
function comparisonTerm(name, column, relation, typed) {
  const limit = typedNumber(typed), plain = text => text.toLowerCase().replace(/[, ]/g, '');
  function test(row) {
    const cell = row.cells[column], value = cellValue(cell);
    if (value === null) return false;
    // A rounded cell equals what it shows.
    const isEqual = value === limit || plain(cell.textContent) === plain(typed);
    if (!/[<>]/.test(relation)) return isEqual === (relation !== '!=');
    return typeof value === 'number' && (relation[0] === '<' ? value < limit : value > limit) || (relation[1] === '=' && value === limit);
  }
  return { test, hint: rows => describeColumn(name, rows.map(row => row.cells[column])) };
}

function wordTerm(word, columnNames) {
  const [, name] = word.match(new RegExp(`^(.*?)(?:${RELATION})`)) ?? [];
  const alike = columnNames.filter(other => other.toLowerCase().includes(name));
  return {
    test: row => searchTextOf(row).includes(word),
    hint: () => (name === undefined ? `No cell has "${word}".`
      : `No column is called "${name}". Try ${(alike.length ? alike : columnNames).join(', ')}.`),
  };
}

// Columns' names may hold spaces and brackets, so they are looked for before the rest is split.
// A column answers to its heading and to its name in the files.
function parseFilter(query, columns) {
  const columnNames = columns.map(column => column.name);
  const names = columnNames.map(name => name.toLowerCase()), terms = [];
  const anyName = [...names].sort((a, b) => b.length - a.length).map(name => name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|');
  const comparison = new RegExp(`(?:^|\\s)"?(${anyName})"?\\s*(${RELATION})\\s*(?:"([^"]*)"?|'([^']*)'?|([\\d.,]+ (?:[kmg]i)?b\\b|\\S*))`, 'g');
  const rest = query.toLowerCase().replace(comparison, (_, name, relation, ...values) => {
    const column = columns[names.indexOf(name)], typed = values[0] ?? values[1] ?? values[2];
    if (typed) terms.push(comparisonTerm(column.name, column.index, relation, typed));
    return ' ';
  });
  const words = rest.replace(new RegExp(`\\s*(${RELATION})\\s*`, 'g'), '$1').split(/\s+/)
    .filter(word => word && !(terms.length && ['and', '&&'].includes(word)));
  return [...terms, ...words.map(word => wordTerm(word, columnNames))];
}

// Why no row passes.
function filterHint(terms, rows) {
  return terms.find(term => !rows.some(term.test))?.hint(rows) ?? 'Each part matches some row, but no row matches them all.';
}
