#include "report/plot/graphviz.h"

#include "report/style/graph_layout.h"
#include "report/style/markup.h"
#include "report/style/palette.h"

#include <stdlib.h>

enum { NAME_COLUMNS = 56, TITLE_COLUMNS = 110, NOTE_COLUMNS = 170 };
/* Of crossed rows in a column. Beyond it, Graphviz gets a limit on its effort. */
enum { MOST_WITH_FULL_EFFORT = 400 };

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
    if (drawing->chart->spec.note)
        write_text(out, "    <tr><td align=\"left\" colspan=\"7\">" SMALL,
                   drawing->chart->spec.note, NOTE_COLUMNS, "</font></td></tr>\n");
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

/* A box cannot reach across columns that are drawn apart, so each gets its own. */
static size_t part_of(const struct drawing *drawing, size_t node)
{
    return drawing->layout.apart ? drawing->layout.places[node].column : 0;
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
        if (chart->nodes[i].group == chart->nodes[first].group &&
            part_of(drawing, i) == part_of(drawing, first))
            write_node(drawing, i);
    fputs("  }\n", drawing->out);
}

/* Returns how many nodes it has. */
static size_t write_part(const struct drawing *drawing, size_t part)
{
    struct index groups = {0};
    size_t count = 0;
    for (size_t i = 0; i < drawing->chart->node_count; i++) {
        const char *group = drawing->chart->nodes[i].group;
        size_t known = groups.count;
        if (part_of(drawing, i) != part)
            continue;
        count++;
        if (!group)
            write_node(drawing, i);
        else if (index_add(&groups, group) == known)
            write_group(drawing, i);
    }
    index_free(&groups);
    return count;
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

static void write_look(const struct drawing *drawing, const struct edge *edge)
{
    FILE *out = drawing->out;
    double share = weight_scale_share(drawing->scale, edge->weight);
    if (edge->marked || edge->involved)
        fprintf(out, " color=\"" PALETTE_ALERT "\" penwidth=%s", edge->marked ? "5" : "2");
    else if (isnan(share))
        fputs(" color=\"#9aa5b1\" penwidth=1.2", out);
    else
        fprintf(out, " color=\"%s\" penwidth=%.1f", palette_ramp(share).text, 1.6 + 2.4 * share);
    if (edge->marked)
        write_text(out, " style=dashed label=<" PADDED ALERT "▲ ", edge->label, NAME_COLUMNS,
                   "</b></font></td></tr></table>>");
    else if (edge->involved && edge->label)
        write_text(out, " label=<" PADDED "<font color=\"" PALETTE_ALERT "\">", edge->label,
                   NAME_COLUMNS, "</font></td></tr></table>>");
    else if (edge->label)
        write_text(out, " label=<" PADDED, edge->label, NAME_COLUMNS, "</td></tr></table>>");
    fputs("]\n", out);
}

/* `side` is "to" or "from". */
static void write_connector(const struct drawing *drawing, size_t edge, const char *side,
                            size_t node)
{
    fprintf(drawing->out, "  %s%zu [shape=plain style=solid label=<" SMALL "%s ", side, edge, side);
    write_text(drawing->out, "", drawing->chart->nodes[node].label, NAME_COLUMNS, "</font>>]\n");
}

static void write_edge(const struct drawing *drawing, size_t number)
{
    FILE *out = drawing->out;
    const struct edge *edge = &drawing->chart->edges[number];
    if (part_of(drawing, edge->from) == part_of(drawing, edge->to)) {
        write_ends(drawing, edge);
    } else {
        write_connector(drawing, number, "to", edge->to);
        write_connector(drawing, number, "from", edge->from);
        fprintf(out, "  from%zu -> n%zu [id=\"%s-edge-%zu-rest\"", number, edge->to, drawing->stem,
                number);
        write_look(drawing, edge);
        fprintf(out, "  n%zu -> to%zu [", edge->from, number);
    }
    fprintf(out, "id=\"%s-edge-%zu\"", drawing->stem, number);
    write_look(drawing, edge);
}

/* With `pack`, dot 2.43 crashes on `newrank`, and leaves no row for an edge's label unless the edge
 * is two rows long. */
static void write_method(const struct drawing *drawing)
{
    const struct graph_layout *layout = &drawing->layout;
    if (layout->apart)
        fprintf(drawing->out,
                "  graph [pack=24 packmode=\"array_it%zu\" ranksep=0.12]\n  edge [minlen=2]\n",
                MAX(layout->column_count, (size_t)sqrt((double)drawing->chart->node_count) / 2));
    else
        fputs("  graph [newrank=true ranksep=0.25]\n", drawing->out);
    if (layout->crossed_rows > MOST_WITH_FULL_EFFORT * layout->column_count)
        fputs("  graph [nslimit=4 mclimit=0.2]\n", drawing->out);
}

void graphviz_write(FILE *out, const struct chart *chart, const char *stem)
{
    struct drawing drawing = {out, chart, stem, graph_lay_out(chart), weight_scale_of(chart)};
    fprintf(out,
            "// To redraw, run in this folder: dot -Tsvg %s.dot -o %s.svg\n"
            "digraph \"%s\" {\n"
            "  graph [id=\"%s-drawing\" rankdir=%s nodesep=0.35 pad=0.2\n"
            "         fontname=Helvetica fontcolor=\"" PALETTE_INK "\" labelloc=t labeljust=l]\n"
            "  node [shape=box style=\"rounded,filled\" color=\"#9aa5b1\" fillcolor=\"#f5f7fa\"\n"
            "        fontname=Helvetica fontsize=13 fontcolor=\"" PALETTE_INK "\" height=0.4]\n"
            "  edge [fontname=Helvetica fontsize=11 fontcolor=\"" PALETTE_INK "\" arrowsize=0.7]\n",
            stem, stem, stem, stem, drawing.layout.sideways ? "LR" : "TB");
    write_method(&drawing);
    write_heading(&drawing);
    for (size_t part = 0, written = 0; written < chart->node_count; part++)
        written += write_part(&drawing, part);
    for (size_t i = 0; i < chart->edge_count; i++)
        write_edge(&drawing, i);
    fputs("}\n", out);
    graph_layout_free(&drawing.layout);
}
