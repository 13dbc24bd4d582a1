/* The parts of the manual page, the completion and the reference that come from the program's
 * tables. Each writes whole lines to standard output. */
#ifndef CLI_DESCRIBE_DESCRIBE_H
#define CLI_DESCRIBE_DESCRIBE_H

void manual_write_synopsis(void);
void manual_write_commands(void);
void manual_write_common_options(void);
void manual_write_exit_codes(void);

void completion_write_commands(void);

void reference_write_commands(void);
void reference_write_common_options(void);
void reference_write_exit_codes(void);
void reference_write_keys(const char *section);

#endif
