/* What a probe tells in comments, which other readers of logs pass over. */
#ifndef FIFO_LOG_LOG_COMMENTS_H
#define FIFO_LOG_LOG_COMMENTS_H

#include "fifo/log/log_decoder.h"

/* Any other comment is ignored. The message names no file. */
bool log_comments_take(struct log_decoder *decoder, const char *line, struct error *err);
/* Reads "<label> <number>" at or after *at. */
bool log_read_labelled(const char **at, const char *label, uint64_t *number);
/* For a line that sided_log_take refused. False. */
bool log_refuse_order(struct error *err);

#endif
