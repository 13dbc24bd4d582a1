// The selected keys, which tie together rows, findings and the parts of charts.

const selection = {
  keys: [],
  known: new Set(), // the keys of which there is something to show

  // Makes the node select the key. Ctrl, Cmd or Shift adds to the selection.
  link(node, key) {
    if (!this.known.has(key)) return node;
    node.dataset.key = key;
    node.classList.add('linked');
    node.classList.toggle('selected', this.keys.includes(key));
    if (!(node instanceof SVGElement)) node.tabIndex = 0;
    return node;
  },

  set(keys) {
    this.keys = keys;
    for (const node of document.querySelectorAll('.linked')) {
      node.classList.toggle('selected', keys.includes(node.dataset.key));
    }
    dispatchEvent(new Event('keyselect'));
  },

  choose(event) {
    const node = event.target.closest('.linked');
    if (!node) return;
    const key = node.dataset.key, others = this.keys.filter(other => other !== key);
    if (event.ctrlKey || event.metaKey || event.shiftKey) {
      this.set(others.length < this.keys.length ? others : [...others, key]);
    } else {
      this.set([key]);
    }
    // The dock may have opened over what was clicked.
    if (node.matches('tr, .finding')) node.firstElementChild.scrollIntoView({ block: 'nearest' });
  },

  listen() {
    addEventListener('click', event => this.choose(event));
    addEventListener('keydown', event => {
      if (event.key === 'Enter') this.choose(event);
      else if (event.key === 'Escape') this.set([]);
    });
  },
};
