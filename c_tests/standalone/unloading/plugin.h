#include <stdint.h>

enum { COUNT = 1 << 22 };

/* The plugin exports one of these, as `calls`. */
typedef struct {
    int64_t (*make_plan)(void);
    int (*run)(int64_t plan, const void *ints, void *doubles);
    int64_t (*start)(int64_t plan, const void *ints, void *doubles);
    int (*wait)(int64_t request);
    int (*leave_an_error)(void);
} calls_t;
