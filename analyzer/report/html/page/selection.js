// What is selected. Keys tie together rows, findings and the parts of charts.

const selection = {
  items: [], // { key, row }: a click on a row gives the row too, since rows may share a key or have none
  keys: [],
  known: new Set(), // the keys of which there is something to show

  has(node) {
    const { key } = node.dataset;
    return this.items.some(item => item.row === node ||
      (key !== undefined && item.key === key && item.row?.parentNode !== node.parentNode));
  },

  // Makes the node select the key. Ctrl, Cmd or Shift adds to the selection.
  link(node, key) {
    if (this.known.has(key)) node.dataset.key = key;
    else if (node.tagName !== 'TR') return node;
    node.classList.add('linked');
    node.classList.toggle('selected', this.has(node));
    if (!(node instanceof SVGElement)) node.tabIndex = 0;
    return node;
  },

  setItems(items) {
    this.items = items;
    this.keys = [...new Set(items.map(item => item.key).filter(key => key !== undefined))];
    for (const node of document.querySelectorAll('.linked')) node.classList.toggle('selected', this.has(node));
    dispatchEvent(new Event('keyselect'));
  },

  set(keys) {
    this.setItems(keys.map(key => ({ key })));
  },

  pick(event, picked) {
    const isSame = item => (item.row && picked.row ? item.row === picked.row : item.key === picked.key);
    const others = this.items.filter(item => !isSame(item));
    if (!event.ctrlKey && !event.metaKey && !event.shiftKey) this.setItems([picked]);
    else this.setItems(others.length < this.items.length ? others : [...others, picked]);
  },

  choose(event) {
    const node = event.target.closest('.linked');
    if (!node) return;
    this.pick(event, { key: node.dataset.key, row: node.matches('tr') ? node : undefined });
    // The dock may have opened over what was clicked.
    if (node.matches('tr, .finding')) (event.target.closest('td') ?? node).scrollIntoView({ block: 'nearest' });
  },

  listen() {
    addEventListener('click', event => this.choose(event));
    addEventListener('keydown', event => {
      if (event.key === 'Enter') this.choose(event);
      else if (event.key === 'Escape') this.set([]);
    });
  },
};

// In a chart whose x values are items, such as tiles: the x that a key names, or NaN.
const xOfKey = (chart, key) => (chart.xKey && key?.startsWith(`${chart.xKey} `) ? Number(key.slice(chart.xKey.length)) : NaN);
