/* Stands in front of each call in rules.h: by its own name when preloaded, and through the linker's
 * --wrap when LINKED_IN. */
#include <hdf5.h>

#include "call.h"
#include "route.h"

/* Calls from the core, and from HDF5 to itself, go straight through. Those of a program's
 * callback do not. */
static __thread bool is_within_call;

#ifdef LINKED_IN
#define WRAPPER(name) __wrap_##name
#define FIND_ROUTE(result, name, parameters)                                                       \
    extern result __real_##name parameters;                                                        \
    route_t route = {(function_t)__real_##name, linked_core()}
#else
#define WRAPPER(name) (name) /* The parentheses keep HDF5's macro of that name from expanding. */
#define FIND_ROUTE(result, name, parameters) route_t route = find_route(#name, caller)
#endif

#define PARAMETER(type, name, kind, how) type name
#define FORWARDED(type, name, kind, how) name
#define ARGUMENT(type, name, kind, how) {#name, kind, how(name)}
#define BY_PLACE(name) &name, 0
#define BY_NUMBER(name) NULL, (uint64_t)name
#define BY_NOTHING(name) NULL, 0

#define WRAP(result, call_name, when, parameters, forwarded, ...)                                  \
    EXPORTED result WRAPPER(call_name) parameters {                                                \
        const void *caller = __builtin_return_address(0);                                          \
        FIND_ROUTE(result, call_name, parameters);                                                 \
        result(*real) parameters = (result(*) parameters)route.real;                               \
        if (!route.core || is_within_call) return real ? real forwarded : (result)-1;              \
        const argument_t arguments[] = {EACH(ARGUMENT, __VA_ARGS__)};                              \
        call_t call = {.name = #call_name, .condition = when, .caller = caller,                    \
                       .count = sizeof arguments / sizeof *arguments, .arguments = arguments};     \
        is_within_call = true;                                                                     \
        route.core->before(&call);                                                                 \
        is_within_call = !call.found.calls_back;                                                   \
        result outcome = real forwarded;                                                           \
        is_within_call = true;                                                                     \
        route.core->after(&call, (int64_t)outcome);                                                \
        is_within_call = false;                                                                    \
        return outcome;                                                                            \
    }

#define RULE(result, name, when, ...)                                                              \
    WRAP(result, name, when, (EACH(PARAMETER, __VA_ARGS__)), (EACH(FORWARDED, __VA_ARGS__)), __VA_ARGS__)
#if H5_VERSION_GE(1, 14, 0)
#define BOTH(result, name, twin, when, ...)                                                        \
    RULE(result, name, when, __VA_ARGS__)                                                          \
    RULE(result, twin, when, ORIGIN, __VA_ARGS__, EVENTS)
#else
#define BOTH(result, name, twin, ...) RULE(result, name, __VA_ARGS__)
#endif
#define FREE(names, why)
#include "rules.h"
