/* The pipes of an AI core, whose busy shares the profiler records for each call. */
#ifndef OPS_READ_PIPES_H
#define OPS_READ_PIPES_H

/* The first nine are in the order of the pivot's columns. */
enum pipe_id {
    PIPE_MAC,
    PIPE_CUBE_SCALAR,
    PIPE_MTE1,
    PIPE_CUBE_MTE2,
    PIPE_FIXPIPE,
    PIPE_VEC,
    PIPE_VECTOR_SCALAR,
    PIPE_VECTOR_MTE2,
    PIPE_VECTOR_MTE3,
    PIPE_CUBE_MTE3,
    PIPE_COUNT,
};

/* Rounding can put a fully busy pipe's ratio slightly above 1. */
#define COUNTER_SLACK 1.01

/* The two kinds of core. */
enum side { CUBE_SIDE, VECTOR_SIDE, SIDE_COUNT };

static inline enum side pipe_side(enum pipe_id pipe)
{
    return pipe >= PIPE_VEC && pipe <= PIPE_VECTOR_MTE3 ? VECTOR_SIDE : CUBE_SIDE;
}

struct pipe_kind {
    const char *name;   /* such as aic_mac */
    const char *column; /* ours, and the 910B's */
    const char *names;  /* of that column on every chip, as struct csv_field takes them */
    const char *job;
    const char *advice; /* for a shape that it limits; for scalar work, in a long call */
};

extern const struct pipe_kind pipe_kinds[PIPE_COUNT];

#endif
