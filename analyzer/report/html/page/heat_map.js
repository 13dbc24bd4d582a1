// Heat maps.

function mountHeatMap(chart, { figure, drawing }) {
  const LEFT = 56, BOTTOM = 20, { xs, ys } = chart.series[0], { columns } = chart;
  const values = new Map(xs.map((x, i) => [x, ys[i]])), { low, high, whole } = extentOf([ys]);
  const rowOf = cell => Math.floor(cell / columns);
  const firstRow = rowOf(xs.reduce((a, b) => Math.min(a, b)));
  const rows = rowOf(xs.reduce((a, b) => Math.max(a, b))) - firstRow + 1;
  const canvas = drawing.appendChild(html('canvas', { role: 'img', 'aria-label': chart.title }));
  let width, height; // of a cell

  function draw() {
    width = Math.min((drawing.clientWidth - LEFT) / columns, 48);
    height = clamp(640 / rows, 1, Math.min(width, 24));
    const context = prepareCanvas(canvas, drawing.clientWidth, rows * height + BOTTOM), ramp = makeRamp();
    const gap = Math.min(width, height) > 5 ? 1 : 0;
    for (const [cell, value] of values) {
      context.fillStyle = ramp((value - low) / (high - low));
      context.fillRect(LEFT + (cell % columns) * width, (rowOf(cell) - firstRow) * height, width - gap, height - gap);
    }
    context.fillStyle = themeColour('muted');
    context.textAlign = 'right';
    for (let row = 0; row < rows; row += Math.ceil(22 / height)) {
      context.fillText(String((firstRow + row) * columns), LEFT - 8, Math.max((row + 0.5) * height, 6));
    }
    context.textAlign = 'center';
    for (let column = 0; column < columns; column += 2 ** Math.ceil(Math.log2(48 / width))) {
      context.fillText(`+${column}`, LEFT + (column + 0.5) * width, rows * height + BOTTOM / 2);
    }
  }

  addTooltip(canvas, event => {
    const { x, y } = pointerIn(canvas, event), column = Math.floor((x - LEFT) / width);
    const cell = (firstRow + Math.floor(y / height)) * columns + column;
    if (column < 0 || column >= columns || !values.has(cell)) return null;
    return `${chart.xLabel ?? 'Cell'}: ${cell}\n${chart.scaleLabel ?? 'Value'}: ${formatNumber(values.get(cell))}`;
  });
  const ends = [low, (low + high) / 2, high].map(value => formatNumber(whole && high - low > 9 ? Math.round(value) : value));
  figure.append(rampLegend(chart.scaleLabel, ends));
  addEventListener('themechange', draw);
  onWidthChange(drawing, draw);
  draw();
}
