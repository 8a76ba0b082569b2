#ifndef RULES_PAGE_H
#define RULES_PAGE_H

/* Prints docs/check-rules.md. */
void print_rules_page(void);

#endif
