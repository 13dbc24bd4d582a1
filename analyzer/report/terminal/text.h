/* A report for the terminal: the answer, what to act on, then the figures. */
#ifndef REPORT_TERMINAL_TEXT_H
#define REPORT_TERMINAL_TEXT_H

#include "report/report.h"
#include "report/terminal/terminal.h"

void text_write_report(const struct terminal *terminal, const struct report *report);

#endif
