#include "viewer/edit.h"

#include <stdarg.h>
#include <stdio.h>

#include "core/constants.h"
#include "scenario/value.h"
#include "viewer/handle.h"

typedef struct {
    const char *symbol;
    double size;
} WrittenUnit;

static const WrittenUnit DEGREE = {"deg", PI / 180};

SectionId section_id(SectionKind kind, const char *name) {
    SectionId id = {.kind = kind};
    snprintf(id.name, sizeof id.name, "%s", name);
    return id;
}

void edit_add_section(Edit *edit, SectionName section) {
    edit->failed |= !LIST_PUSH(&edit->added, section_id(section.kind, section.name));
}

void edit_take_override(Edit *edit, char *override) {
    if (!override || !LIST_PUSH(&edit->overrides, override)) {
        free(override);
        edit->failed = true;
    }
}

// An override that is being written. It points into itself.
typedef struct {
    FILE *stream;
    char *text;
    size_t size;
} Draft;

static bool draft_open(Draft *draft, Edit *edit, SectionName section, const char *key) {
    *draft = (Draft){0};
    draft->stream = open_memstream(&draft->text, &draft->size);
    if (draft->stream) {
        fprintf(draft->stream, "%s.%s%s%s=", section_rules(section.kind)->name, section.name,
                *section.name ? "." : "", key);
    }
    edit->failed |= !draft->stream;
    return draft->stream != NULL;
}

static void draft_close(Draft *draft, Edit *edit) {
    edit->failed |= fclose(draft->stream) != 0;
    edit_take_override(edit, draft->text);
}

void edit_set(Edit *edit, SectionName section, const char *key, const char *format, ...) {
    Draft draft;
    if (draft_open(&draft, edit, section, key)) {
        va_list arguments;
        va_start(arguments, format);
        vfprintf(draft.stream, format, arguments);
        va_end(arguments);
        draft_close(&draft, edit);
    }
}

static WrittenUnit length_unit(const Scenario *scenario) {
    const double size = fmax(scenario->domain.size[AXIS_X], scenario->domain.size[AXIS_Y]);
    return size >= 2      ? (WrittenUnit){"m", 1}
           : size >= 2e-3 ? (WrittenUnit){"mm", 1e-3}
           : size >= 2e-6 ? (WrittenUnit){"um", 1e-6}
                          : (WrittenUnit){"nm", 1e-9};
}

// Without the noise of the last digits, and never -0.
static double in_unit(double value, WrittenUnit unit) {
    return round(value / unit.size * 1e9) / 1e9 + 0.0;
}

void edit_set_lengths(Edit *edit, const Scenario *scenario, SectionName section, const char *key,
                      const double *lengths, size_t count) {
    const WrittenUnit unit = length_unit(scenario);
    Draft draft;
    if (draft_open(&draft, edit, section, key)) {
        for (size_t k = 0; k < count; k++) {
            fprintf(draft.stream, "%s%.12g", k ? ", " : "", in_unit(lengths[k], unit));
        }
        fprintf(draft.stream, " %s", unit.symbol);
        draft_close(&draft, edit);
    }
}

// Cuts off the " + 0.1 um" of an earlier edit, if the item ends in one, and returns its number.
static double take_offset(const char *item, size_t *length, WrittenUnit unit) {
    const size_t symbol = strlen(unit.symbol);
    for (size_t at = *length; at-- > 0;) {
        if (strncmp(item + at, " + ", 3) == 0 || strncmp(item + at, " - ", 3) == 0) {
            char *end;
            const double number = strtod(item + at + 3, &end);
            if (end + 1 + symbol != item + *length || strncmp(end + 1, unit.symbol, symbol) != 0) {
                return 0;
            }
            *length = at;
            return item[at + 1] == '-' ? -number : number;
        }
    }
    return 0;
}

static void write_kept(FILE *stream, const char *item, size_t length, double shift,
                       WrittenUnit unit) {
    const double offset = in_unit(take_offset(item, &length, unit) * unit.size + shift, unit);
    fprintf(stream, "%.*s", (int)length, item);
    if (offset != 0) {
        fprintf(stream, " %c %.12g %s", offset < 0 ? '-' : '+', fabs(offset), unit.symbol);
    }
}

static void change_numbers(Edit *edit, const Scenario *scenario, SectionName section,
                           const char *item, LengthChange change, WrittenUnit unit) {
    const bool has_parameter = text_uses_parameter(scenario, item, strlen(item));
    Draft draft;
    if (!draft_open(&draft, edit, section, change.key)) {
        return;
    }
    for (size_t k = 0; k < change.count; k++) {
        item += strspn(item, ", \t");
        const size_t length = value_item_length(item);
        fputs(k ? ", " : "", draft.stream);
        if (text_uses_parameter(scenario, item, length)) {
            write_kept(draft.stream, item, length, change.new[k] - change.old[k], unit);
        } else {
            const bool named = has_parameter || k + 1 == change.count;
            fprintf(draft.stream, "%.12g%s%s", in_unit(change.new[k], unit), named ? " " : "",
                    named ? unit.symbol : "");
        }
        item += length;
    }
    draft_close(&draft, edit);
}

void edit_change_lengths(Edit *edit, const Scenario *scenario, SectionKind kind,
                         const Section *section, LengthChange change) {
    const WrittenUnit unit = length_unit(scenario);
    bool differs = false;
    for (size_t k = 0; k < change.count; k++) {
        differs |= in_unit(change.new[k] - change.old[k], unit) != 0;
    }
    if (differs) {
        change_numbers(edit, scenario, (SectionName){kind, section->name},
                       section_value(section, change.key), change, unit);
    }
}

void edit_change_angle(Edit *edit, const Scenario *scenario, SectionKind kind,
                       const Section *section, double old, double new) {
    if (in_unit(new - old, DEGREE) != 0) {
        change_numbers(edit, scenario, (SectionName){kind, section->name},
                       section_value(section, "angle"), (LengthChange){"angle", &old, &new, 1},
                       DEGREE);
    }
}

static Status replace_text(char **text, char *next, Report *report) {
    free(*text);
    *text = next;
    return next ? STATUS_OK : report_out_of_memory(report);
}

// *text is to be freed whatever the status.
static Status write_edit(const Edit *edit, const Scenario *base, char **text, Report *report) {
    TRY(scenario_rewrite(base->path, base->text, (Overrides){base->overrides, base->override_count},
                         text, report));
    if (*edit->removed.name) {
        TRY(replace_text(text, text_without_section(*text, section_name(&edit->removed)), report));
    }
    for (size_t k = 0; k < edit->added.count; k++) {
        const SectionName section = section_name(&edit->added.items[k]);
        if (!text_has_section(*text, section)) {
            TRY(replace_text(text, text_with_section(*text, section), report));
        }
    }
    const Overrides keys = {(const char *const *)edit->overrides.items, edit->overrides.count};
    char *next = NULL;
    TRY(scenario_rewrite(base->path, *text, keys, &next, report));
    return replace_text(text, next, report);
}

Status edit_finish(Edit *edit, const Scenario *base, char **text, Report *report) {
    *text = NULL;
    const Status status =
        edit->failed ? report_out_of_memory(report) : write_edit(edit, base, text, report);
    if (status != STATUS_OK) {
        free(*text);
        *text = NULL;
    }
    for (size_t k = 0; k < edit->overrides.count; k++) {
        free(edit->overrides.items[k]);
    }
    LIST_FREE(&edit->overrides);
    LIST_FREE(&edit->added);
    return status;
}
