// libFuzzer's entry point. Each input is read as a table, and as a scenario whose first lines, if
// they start with `!`, are overrides.
#include <stdint.h>
#include <string.h>

#include "scenario/scenario.h"
#include "scenario/table.h"

enum { MOST_OVERRIDES = 8 };

// No file lies under it, so a relative path in the input finds none.
#define PATH "/dev/null/fuzz.ini"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void read_as_table(char *text) {
    const TableLayout layout = {.names = {"time t x", "value y"},
                                .dimensions = {DIMENSION_TIME, DIMENSION_LENGTH},
                                .least_rows = 2,
                                .rising = strlen(text) % 2 == 0};
    Pool pool = {0};
    Table table;
    Complaint complaint = {0};
    if (!table_parse(text, &layout, &pool, &table, &complaint) && !*complaint.text) {
        abort();
    }
    pool_free(&pool);
}

// With its overrides written in, a good scenario must stay good.
static void check_rewriting(const char *text, Overrides overrides, Report *report) {
    char *rewritten = NULL;
    Scenario *again = NULL;
    if (scenario_rewrite(PATH, text, overrides, &rewritten, report) != STATUS_OK ||
        scenario_parse(PATH, rewritten, (Overrides){0}, &again, report) != STATUS_OK) {
        abort();
    }
    scenario_free(again);
    free(rewritten);
}

static void read_as_scenario(char *text) {
    const char *items[MOST_OVERRIDES];
    Overrides overrides = {.items = items};
    while (*text == '!' && strchr(text, '\n') && overrides.count < MOST_OVERRIDES) {
        items[overrides.count++] = strsep(&text, "\n") + 1;
    }
    Report report = {0};
    Scenario *scenario = NULL;
    const Status status = scenario_parse(PATH, text, overrides, &scenario, &report);
    if ((status == STATUS_OK) != (report.error_count == 0)) {
        abort();
    }
    if (status == STATUS_OK && overrides.count > 0) {
        check_rewriting(text, overrides, &report);
    }
    scenario_free(scenario);
    report_free(&report);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *table = strndup((const char *)data, size), *scenario = strndup((const char *)data, size);
    if (table && scenario) {
        read_as_table(table);
        read_as_scenario(scenario);
    }
    free(table);
    free(scenario);
    return 0;
}
