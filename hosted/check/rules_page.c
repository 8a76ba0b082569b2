#include "rules_page.h"

#include <hdf5.h>
#include <stdio.h>
#include <string.h>

#include "call.h"
#include "settings.h"

typedef struct {
    const char *name;
    kind_t kind;
} parameter_t;

static void print_rule(const char *names, condition_t condition, const parameter_t *parameters,
                       size_t count) {
#define CONDITION_WORDS(name, words) words,
    static const char *const conditions[] = {CONDITIONS(CONDITION_WORDS)};
    const char *separator = "";
    printf("| %s | %s | ", names, conditions[condition]);
    for (const parameter_t *p = parameters; p < parameters + count && condition != NEVER; p++) {
        if (p->kind < FIRST_COMPARED) continue;
        printf("%s%s", separator, p->kind == IS_CLOSED ? "file" : p->name);
        separator = ", ";
    }
    puts(*separator ? " |" : "|");
}

static void print_calls(void) {
    puts("## Calls\n\n| Call | Collective | Must match |\n|---|---|---|");
#define PARAMETER(type, name, kind, how) {#name, kind}
#define ROW(names, condition, ...)                                                                 \
    {                                                                                              \
        const parameter_t parameters[] = {EACH(PARAMETER, __VA_ARGS__)};                           \
        print_rule(names, condition, parameters, sizeof parameters / sizeof *parameters);          \
    }
#define RULE(result, name, ...) ROW("`" #name "`", __VA_ARGS__)
#define BOTH(result, name, twin, ...) ROW("`" #name "`, `" #twin "`", __VA_ARGS__)
#define FREE(names, why) printf("| %s | never; %s | |\n", names, why);
#include "rules.h"
}

static void print_properties(void) {
    const char *separator = "";
    fputs("## Properties\n\n| Class | Set by |\n|---|---", stdout);
#define CLASS(name, words) printf("%s|\n| %s | ", *separator ? " " : "", words), separator = "";
#define CUSTOM(function, setters) printf("%s`%s`", separator, setters), separator = ", ";
#define STRING(property) CUSTOM(, "H5Pset_" #property)
#define PLAIN(property, ...) STRING(property)
#define NAMED PLAIN
#define HIDDEN PLAIN
#include "properties.h"
    puts(" |");
}

static void print_harmless(void) {
#define HARMLESS_WORDS(name, words) words,
    static const char *const cases[] = {HARMLESS_CASES(HARMLESS_WORDS)};
    puts("## Harmless differences\n\n| Set by | Only a warning |\n|---|---|");
#define HARMLESS(setter, when) printf("| `%s` | %s |\n", #setter, cases[when]);
#include "harmless.h"
}

static void print_others(void) {
    puts("## Other rules\n\n| Name | Finds |\n|---|---|");
#define OTHER_ROW(constant, name, words) printf("| `%s` | %s |\n", name, words);
    OTHER_RULES(OTHER_ROW)
}

void print_rules_page(void) {
    puts("# The checker's rules\n\n"
         "What [`h5slab-check`](check.md) compares. `h5slab-check --rules` prints this page.\n");
    print_calls();
    puts("");
    print_properties();
    puts("");
    print_harmless();
    puts("");
    print_others();
}
