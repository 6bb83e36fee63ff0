#include "scenario/scenario.h"

#include <string.h>

#include "scenario/overrides.h"
#include "scenario/read_elements.h"
#include "scenario/read_ports.h"
#include "scenario/text.h"

typedef void ReadForm(Reader *reader, Form *form);

static void read_block(Reader *reader, const Block *block, ReadForm *read) {
    if (!mistakes_overflow(&reader->mistakes)) {
        Form form = form_fill(block, reader->calculator, &reader->mistakes);
        read(reader, &form);
        if (block->kind != SECTION_MATERIAL) { // a material counts where it is used
            form_add_to_fingerprints(&form, reader->scenario->fingerprints);
        }
        form_free(&form);
    }
}

static void read_each(Reader *reader, SectionKind kind, ReadForm *read) {
    const Document *document = &reader->document;
    for (size_t k = 0; k < document->blocks.count; k++) {
        if (document->blocks.items[k].kind == kind) {
            read_block(reader, &document->blocks.items[k], read);
        }
    }
}

// A section that is left out gives its defaults.
static void read_one(Reader *reader, SectionKind kind, ReadForm *read) {
    const Block empty = {.kind = kind, .name = "", .origin.file = reader->scenario->path};
    const Block *block = document_find(&reader->document, kind, "");
    read_block(reader, block ? block : &empty, read);
}

static void read_any_shape(Reader *reader, Form *form) {
    (form_is_lumped(form) ? read_lumped_shape : read_shape)(reader, form);
}

// Each kind may refer to those before it, wherever it stands in the file.
static void read_sections(Reader *reader) {
    Scenario *scenario = reader->scenario;
    const size_t *counts = reader->document.counts;
    scenario->shapes = pool_allocate(&scenario->pool, counts[SECTION_SHAPE], sizeof(Shape));
    scenario->elements = pool_allocate(
        &scenario->pool, counts[SECTION_SHAPE] + counts[SECTION_PORT], sizeof(LumpedElement));
    scenario->refines = pool_allocate(&scenario->pool, counts[SECTION_REFINE], sizeof(Refine));
    scenario->sources = pool_allocate(
        &scenario->pool, counts[SECTION_SOURCE] + counts[SECTION_PORT] + 1, sizeof(Source));
    scenario->monitors = pool_allocate(
        &scenario->pool, counts[SECTION_MONITOR] + counts[SECTION_PORT] + 1, sizeof(Monitor));
    if (scenario->pool.failed) {
        return;
    }
    read_parameters(reader);
    read_each(reader, SECTION_MATERIAL, read_material);
    read_one(reader, SECTION_RUN, read_run);
    read_one(reader, SECTION_DOMAIN, read_domain);
    read_each(reader, SECTION_SHAPE, read_any_shape);
    read_each(reader, SECTION_REFINE, read_refine);
    read_each(reader, SECTION_SOURCE, read_source);
    read_each(reader, SECTION_PORT, read_port);
    if (counts[SECTION_PORT] + counts[SECTION_PORTS] > 0) {
        read_one(reader, SECTION_PORTS, read_ports);
    }
    read_each(reader, SECTION_MONITOR, read_monitor);
    read_modes_alone(reader);
    read_bloch_sides(reader);
    read_one(reader, SECTION_VIEW, read_view);
    read_one(reader, SECTION_OUTPUT, read_output);
    read_each(reader, SECTION_SWEEP, read_sweep);
    reader_keep_materials(reader);
    scenario->files =
        pool_copy(&scenario->pool, reader->files.items, reader->files.count, sizeof(char *));
    scenario->contents = pool_copy(&scenario->pool, reader->contents.items, reader->contents.count,
                                   sizeof(Contents));
    scenario->file_count = reader->files.count;
}

// The name is also a folder's, so it is never empty, "." or "..".
static const char *name_of(const char *path, Pool *pool) {
    const char *slash = strrchr(path, '/');
    char *name = pool_copy_text(pool, slash ? slash + 1 : path);
    char *dot = name ? strrchr(name, '.') : NULL;
    if (dot) {
        *dot = '\0';
    }
    return name && name[strspn(name, ".")] ? name : "scenario";
}

static bool keep_inputs(Scenario *scenario, const char *path, const char *text,
                        Overrides overrides) {
    Pool *pool = &scenario->pool;
    const char **copies = pool_allocate(pool, overrides.count, sizeof *copies);
    for (size_t k = 0; copies && k < overrides.count; k++) {
        copies[k] = pool_copy_text(pool, overrides.items[k]);
    }
    scenario->overrides = copies;
    scenario->override_count = overrides.count;
    scenario->path = pool_copy_text(pool, path);
    scenario->name = name_of(path, pool);
    scenario->text = pool_copy_text(pool, text);
    return !pool->failed;
}

static void read_scenario(Reader *reader, Overrides overrides) {
    Scenario *scenario = reader->scenario;
    if (document_read(&reader->document, scenario->path, scenario->text, &reader->mistakes)) {
        overrides_apply(&reader->document, overrides, &scenario->pool, &reader->mistakes);
        if (!mistakes_overflow(&reader->mistakes)) {
            read_sections(reader);
        }
    }
    mistakes_allocated(&reader->mistakes, !scenario->pool.failed);
}

static void reader_free(Reader *reader) {
    calculator_free(reader->calculator);
    document_free(&reader->document);
    document_free(&reader->library);
    document_free(&reader->release_1_library);
    LIST_FREE(&reader->known);
    name_index_free(&reader->known_by_name);
    name_index_free(&reader->shapes_by_name);
    LIST_FREE(&reader->files);
    LIST_FREE(&reader->contents);
}

Status scenario_read(const char *path, const char *text, Overrides overrides,
                     const Contents *cached, Scenario **scenario, Report *report) {
    Reader reader = {.scenario = calloc(1, sizeof(Scenario)),
                     .cached = cached,
                     .calculator = calculator_create()};
    if (reader.scenario && reader.calculator &&
        keep_inputs(reader.scenario, path, text, overrides) &&
        reader_list_file(&reader, reader.scenario->path)) {
        read_scenario(&reader, overrides);
    } else {
        reader.mistakes.out_of_memory = true;
    }
    const Status status = mistakes_report(&reader.mistakes, report);
    reader_free(&reader);
    if (status != STATUS_OK) {
        scenario_free(reader.scenario);
    }
    *scenario = status == STATUS_OK ? reader.scenario : NULL;
    return status;
}

Status scenario_parse(const char *path, const char *text, Overrides overrides, Scenario **scenario,
                      Report *report) {
    return scenario_read(path, text, overrides, NULL, scenario, report);
}

Status scenario_load(const char *path, Overrides overrides, Scenario **scenario, Report *report) {
    Complaint complaint = {0};
    char *text = file_read_text(path, &complaint);
    if (!text) {
        *scenario = NULL;
        return report_error(report, (Origin){.file = path}, "%s", complaint.text);
    }
    const Status status = scenario_parse(path, text, overrides, scenario, report);
    free(text);
    return status;
}

void scenario_free(Scenario *scenario) {
    if (scenario) {
        pool_free(&scenario->pool);
        free(scenario);
    }
}

static const KeyOrigin *find_key(const Section *section, const char *key) {
    for (size_t k = 0; k < section->key_count; k++) {
        if (strcmp(section->keys[k].key, key) == 0) {
            return &section->keys[k];
        }
    }
    return NULL;
}

bool section_has(const Section *section, const char *key) {
    return find_key(section, key) != NULL;
}

const char *section_value(const Section *section, const char *key) {
    const KeyOrigin *given = find_key(section, key);
    return given ? given->value : "";
}

const double *section_numbers(const Section *section, const char *key) {
    static const KeyOrigin ABSENT = {0};
    const KeyOrigin *given = find_key(section, key);
    return (given ? given : &ABSENT)->numbers;
}

Origin section_origin(const Section *section, const char *key) {
    const KeyOrigin *given = find_key(section, key);
    return given ? given->origin : section->origin;
}
