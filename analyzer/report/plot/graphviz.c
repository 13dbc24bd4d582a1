#include "report/plot/graphviz.h"

#include "report/style/graph_layout.h"
#include "report/style/markup.h"
#include "report/style/palette.h"

#include <stdlib.h>

enum { NAME_COLUMNS = 56, TITLE_COLUMNS = 110 };

#define SMALL "<font point-size=\"11\" color=\"" PALETTE_MUTED "\">"
#define ALERT "<font point-size=\"11\" color=\"" PALETTE_ALERT "\"><b>"
#define PADDED "<table border=\"0\"><tr><td>"

struct drawing {
    FILE *out;
    const struct chart *chart;
    const char *stem;
    struct graph_layout layout;
    struct weight_scale scale;
};

/* Inside an HTML-like label, where dot still expands escapes such as \N, and refuses an empty
 * tag. */
static void write_text(FILE *out, const char *before, const char *text, size_t width,
                       const char *after)
{
    char *label = markup_label(text, width);
    struct text doubled = {0};
    for (const char *at = label; *at; at++)
        text_format(&doubled, "%s%c", *at == '\\' ? "\\" : "", *at);
    markup_write_between(out, before, doubled.length ? doubled.data : " ", after);
    text_free(&doubled);
    free(label);
}

static void write_heading(const struct drawing *drawing)
{
    FILE *out = drawing->out;
    write_text(out,
               "  label=<<table border=\"0\" cellspacing=\"0\" cellpadding=\"3\">\n"
               "    <tr><td align=\"left\" colspan=\"7\"><font point-size=\"16\">",
               drawing->chart->spec.title, TITLE_COLUMNS, "</font></td></tr>\n");
    if (drawing->scale.known) {
        write_text(out, "    <tr><td align=\"left\">" SMALL, drawing->chart->spec.scale_label,
                   NAME_COLUMNS,
                   drawing->scale.log ? ", logarithmic</font></td>\n" : "</font></td>\n");
        for (int i = 0; i < PALETTE_RAMP_STOPS; i++) {
            double share = (double)i / (PALETTE_RAMP_STOPS - 1);
            fprintf(out,
                    "      <td width=\"48\" bgcolor=\"%s\"><font point-size=\"11\" "
                    "color=\"%s\">%s</font></td>\n",
                    palette_ramp(share).text, share < 0.5 ? "black" : "white",
                    weight_scale_label(drawing->scale, share).text);
        }
        fputs("      <td></td></tr>\n", out);
    }
    fputs("    <tr><td colspan=\"7\"></td></tr></table>>\n", out);
}

static void write_node(const struct drawing *drawing, size_t number)
{
    FILE *out = drawing->out;
    const struct node *node = &drawing->chart->nodes[number];
    fprintf(out, "  %sn%zu [id=\"%s-node-%zu\" label=<", node->group ? "  " : "", number,
            drawing->stem, number);
    fputs("<table border=\"0\" cellspacing=\"0\" cellpadding=\"1\">", out);
    write_text(out, node->outside ? "<tr><td>" SMALL : "<tr><td><font>", node->label, NAME_COLUMNS,
               "</font></td></tr>");
    if (node->detail)
        write_text(out, "<tr><td>" SMALL, node->detail, NAME_COLUMNS, "</font></td></tr>");
    if (node->mark)
        write_text(out, "<tr><td>" ALERT, node->mark, NAME_COLUMNS, "</b></font></td></tr>");
    fputs("</table>>", out);
    if (node->outside)
        fputs(" style=\"rounded,filled,dashed\" height=0.25 width=0.4 margin=\"0.08,0.03\"", out);
    if (node->mark)
        fputs(" color=\"" PALETTE_ALERT "\" fillcolor=\"#fdecea\" penwidth=3", out);
    fputs("]\n", out);
}

/* Group names are pooled, so pointers are compared. */
static void write_group(const struct drawing *drawing, size_t first)
{
    const struct chart *chart = drawing->chart;
    fprintf(drawing->out,
            "  subgraph cluster_%zu {\n    id=\"%s-group-%zu\" style=rounded color=\"#9aa5b1\" "
            "labeljust=r label=<",
            first, drawing->stem, first);
    write_text(drawing->out, SMALL "<b>", chart->nodes[first].group, NAME_COLUMNS,
               "</b></font>>\n");
    for (size_t i = first; i < chart->node_count; i++)
        if (chart->nodes[i].group == chart->nodes[first].group)
            write_node(drawing, i);
    fputs("  }\n", drawing->out);
}

static void write_nodes(const struct drawing *drawing)
{
    struct index groups = {0};
    for (size_t i = 0; i < drawing->chart->node_count; i++) {
        const char *group = drawing->chart->nodes[i].group;
        size_t known = groups.count;
        if (!group)
            write_node(drawing, i);
        else if (index_add(&groups, group) == known)
            write_group(drawing, i);
    }
    index_free(&groups);
}

/* Every edge is written downwards, with its arrow turned where it leads up. One that joins two
 * columns is given its true length, which is what keeps their tops level. */
static void write_ends(const struct drawing *drawing, const struct edge *edge)
{
    struct place from = drawing->layout.places[edge->from], to = drawing->layout.places[edge->to];
    bool up = to.row < from.row;
    size_t rows = up ? from.row - to.row : to.row - from.row;
    fprintf(drawing->out, "  n%zu -> n%zu [%s", up ? edge->to : edge->from,
            up ? edge->from : edge->to, up ? "dir=back " : "");
    if (from.column == to.column)
        fputs(up ? "" : "weight=4 ", drawing->out);
    else if (rows)
        fprintf(drawing->out, "minlen=%zu ", rows);
    else
        fputs("constraint=false ", drawing->out);
}

static void write_edge(const struct drawing *drawing, size_t number)
{
    FILE *out = drawing->out;
    const struct edge *edge = &drawing->chart->edges[number];
    double share = weight_scale_share(drawing->scale, edge->weight);
    write_ends(drawing, edge);
    fprintf(out, "id=\"%s-edge-%zu\"", drawing->stem, number);
    fprintf(out, " color=\"%s\" penwidth=%.1f", isnan(share) ? "#9aa5b1" : palette_ramp(share).text,
            (isnan(share) ? 1.2 : 1.6 + 2.4 * share) + (edge->marked ? 1.5 : 0));
    if (edge->marked)
        write_text(out, " style=dashed label=<" PADDED ALERT "▲ ", edge->label, NAME_COLUMNS,
                   "</b></font></td></tr></table>>");
    else if (edge->label)
        write_text(out, " label=<" PADDED, edge->label, NAME_COLUMNS, "</td></tr></table>>");
    fputs("]\n", out);
}

void graphviz_write(FILE *out, const struct chart *chart, const char *stem)
{
    struct drawing drawing = {out, chart, stem, graph_lay_out(chart), weight_scale_of(chart)};
    fprintf(out,
            "// To redraw, run in this folder: dot -Tsvg %s.dot -o %s.svg\n"
            "digraph \"%s\" {\n"
            "  graph [id=\"%s-drawing\" rankdir=%s ranksep=0.25 nodesep=0.35 pad=0.2 newrank=true\n"
            "         fontname=Helvetica fontcolor=\"" PALETTE_INK "\" labelloc=t labeljust=l]\n"
            "  node [shape=box style=\"rounded,filled\" color=\"#9aa5b1\" fillcolor=\"#f5f7fa\"\n"
            "        fontname=Helvetica fontsize=13 fontcolor=\"" PALETTE_INK "\" height=0.4]\n"
            "  edge [fontname=Helvetica fontsize=11 fontcolor=\"" PALETTE_INK "\" arrowsize=0.7]\n",
            stem, stem, stem, stem, drawing.layout.sideways ? "LR" : "TB");
    write_heading(&drawing);
    write_nodes(&drawing);
    for (size_t i = 0; i < chart->edge_count; i++)
        write_edge(&drawing, i);
    fputs("}\n", out);
    graph_layout_free(&drawing.layout);
}
