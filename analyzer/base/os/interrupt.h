/* Ctrl-C as a request, for work that has something to save or a child to stop. */
#ifndef BASE_OS_INTERRUPT_H
#define BASE_OS_INTERRUPT_H

/* From now on SIGINT, SIGTERM and SIGHUP are noted and do not end the program. A second Ctrl-C
 * does, for work that is stuck. */
void interrupt_catch(void);
/* Restores the default: these signals end the program at once. */
void interrupt_release(void);
/* The signal that came, or 0. */
int interrupt_signal(void);
/* Forgets it, so that the work done so far can still be reported. */
void interrupt_clear(void);

#endif
