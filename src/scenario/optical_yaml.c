// The YAML files of refractiveindex.info: a list DATA of tables and formulas, with wavelengths in
// µm.
#include <math.h>
#include <string.h>
#include <yaml.h>

#include "scenario/index_formula.h"
#include "scenario/optical_file.h"
#include "scenario/row.h"
#include "scenario/text.h"

enum { MOST_DEPTH = 16, MOST_EVENTS = 10000, FORMULA_SAMPLES = 2000 };

typedef struct {
    yaml_document_t document;
    OpticalDraft *draft;
    Complaint *complaint;
} YamlReader;

static bool refuse_syntax(const yaml_parser_t *parser, Complaint *complaint) {
    return complain(complaint, "line %zu is not valid YAML: %s", parser->problem_mark.line + 1,
                    parser->problem ? parser->problem : "there is not enough memory");
}

// libyaml's time grows with the square of the depth and of the anchors, so both are bounded first.
static bool check_size(yaml_parser_t *parser, Complaint *complaint) {
    int depth = 0;
    for (int events = 0; events < MOST_EVENTS && depth <= MOST_DEPTH; events++) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event)) {
            return refuse_syntax(parser, complaint);
        }
        const yaml_event_type_t type = event.type;
        yaml_event_delete(&event);
        depth += type == YAML_SEQUENCE_START_EVENT || type == YAML_MAPPING_START_EVENT;
        depth -= type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT;
        if (type == YAML_DOCUMENT_END_EVENT || type == YAML_STREAM_END_EVENT) {
            return true;
        }
    }
    return complain(complaint, "it has too many entries or levels for a material's file");
}

// With no document, it checks the size.
static bool run_parser(const char *text, yaml_document_t *document, Complaint *complaint) {
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) {
        return complain(complaint, "there is not enough memory for the file");
    }
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
    const bool parsed =
        document ? yaml_parser_load(&parser, document) || refuse_syntax(&parser, complaint)
                 : check_size(&parser, complaint);
    yaml_parser_delete(&parser);
    return parsed;
}

static const char *text_of(const yaml_node_t *node) {
    return node && node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : "";
}

static int line_of(const yaml_node_t *node) {
    return (int)node->start_mark.line + 1;
}

// The value under one of these keys, or NULL.
static const yaml_node_t *child(YamlReader *reader, const yaml_node_t *node, const char *keys) {
    if (!node || node->type != YAML_MAPPING_NODE) {
        return NULL;
    }
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++) {
        const char *key = text_of(yaml_document_get_node(&reader->document, pair->key));
        if (*key && name_is_listed(key, keys)) {
            return yaml_document_get_node(&reader->document, pair->value);
        }
    }
    return NULL;
}

// Those of a line, up to its end. Returns their count, or ROW_CELLS if it holds anything else.
static size_t read_numbers(const char *line, double numbers[ROW_CELLS]) {
    const size_t length = strcspn(line, "\r\n");
    if (length >= ROW_BYTES) {
        return ROW_CELLS;
    }
    char text[ROW_BYTES];
    *(char *)mempcpy(text, line, length) = '\0';
    TableRow row;
    row_split(&row, text, ' ');
    for (size_t k = 0; k < row.count; k++) {
        DecimalMark mark;
        if (!cell_number(row.cells[k], &numbers[k], &mark)) {
            return ROW_CELLS;
        }
    }
    return row.count;
}

static bool add(YamlReader *reader, OpticalPart part, double wavelength, double value, int line) {
    const OpticalPoint point = {spectral_frequency((SpectralUnit){1e-6, true}, wavelength), value,
                                line};
    return optical_draft_add(reader->draft, part, point, reader->complaint);
}

static bool read_table(YamlReader *reader, const yaml_node_t *entry, OpticalPart first,
                       size_t parts) {
    const yaml_node_t *data = child(reader, entry, "data");
    int line = line_of(data ? data : entry);
    bool read = true;
    for (const char *row = text_of(data); *row && read; row = text_next_line(row)) {
        line += data->data.scalar.style == YAML_LITERAL_SCALAR_STYLE;
        double numbers[ROW_CELLS];
        const size_t count = read_numbers(row, numbers);
        if (count > 0 && count != 1 + parts) {
            return complain(reader->complaint,
                            "line %d must have %zu numbers; correct or remove it", line, 1 + parts);
        }
        for (size_t k = 1; k < count && read; k++) {
            read = add(reader, (OpticalPart)(first + k - 1), numbers[0], numbers[k], line);
        }
    }
    return read;
}

static bool read_formula(YamlReader *reader, const yaml_node_t *entry, int number) {
    double range[ROW_CELLS], coefficients[ROW_CELLS];
    const size_t count = read_numbers(text_of(child(reader, entry, "coefficients")), coefficients);
    if (read_numbers(text_of(child(reader, entry, "wavelength_range range")), range) != 2 ||
        !(range[0] > 0 && range[1] > 0) || count == 0 || count > FORMULA_COEFFICIENTS) {
        return complain(reader->complaint,
                        "line %d: a formula needs a 'wavelength_range' of two numbers above 0, and "
                        "1 to %d 'coefficients'",
                        line_of(entry), FORMULA_COEFFICIENTS);
    }
    IndexFormula formula = {.number = number};
    memcpy(formula.c, coefficients, count * sizeof *coefficients);
    reader->draft->is_formula = true;
    bool read = true;
    for (int k = 0; k < FORMULA_SAMPLES && read; k++) {
        const double wavelength = range[0] * pow(range[1] / range[0], k / (FORMULA_SAMPLES - 1.0));
        const double index = formula_index(&formula, wavelength);
        // Some ranges take in a resonance, beside which the formula has no real value.
        read = !(isfinite(index) && index > 0) ||
               add(reader, OPTICAL_N, wavelength, index, line_of(entry));
    }
    return read;
}

static bool read_entry(YamlReader *reader, const yaml_node_t *entry) {
    const char *type = text_of(child(reader, entry, "type"));
    const bool is_nk = name_equals(type, "tabulated nk"), is_k = name_equals(type, "tabulated k");
    const OpticalSeries *parts = reader->draft->parts;
    const size_t prefix = strlen("formula ");
    const bool is_formula = strlen(type) == prefix + 1 && strncmp(type, "formula ", prefix) == 0 &&
                            type[prefix] >= '1' && type[prefix] <= '0' + INDEX_FORMULAS;
    if (!is_nk && !is_k && !is_formula && !name_equals(type, "tabulated n")) {
        return complain(reader->complaint,
                        "line %d: the type '%s' is not 'tabulated nk', 'tabulated n', 'tabulated "
                        "k' or 'formula 1' to 'formula %d'",
                        line_of(entry), phrase_excerpt(type).text, INDEX_FORMULAS);
    }
    if ((!is_k && parts[OPTICAL_N].count > 0) || ((is_k || is_nk) && parts[OPTICAL_K].count > 0)) {
        return complain(reader->complaint, "line %d gives n or k a second time; keep one entry",
                        line_of(entry));
    }
    return is_formula ? read_formula(reader, entry, type[prefix] - '0')
                      : read_table(reader, entry, is_k ? OPTICAL_K : OPTICAL_N, is_nk ? 2 : 1);
}

static bool read_entries(YamlReader *reader) {
    const yaml_node_t *list = child(reader, yaml_document_get_root_node(&reader->document), "DATA");
    const bool is_list = list && list->type == YAML_SEQUENCE_NODE;
    if (!is_list || list->data.sequence.items.top - list->data.sequence.items.start > 2) {
        return complain(reader->complaint, "it needs a list 'DATA' of one or two entries, as the "
                                           "files of refractiveindex.info have");
    }
    bool read = true;
    for (const yaml_node_item_t *item = list->data.sequence.items.start;
         item < list->data.sequence.items.top && read; item++) {
        read = read_entry(reader, yaml_document_get_node(&reader->document, *item));
    }
    return read;
}

bool optical_yaml_parse(const char *text, OpticalDraft *draft, Complaint *complaint) {
    YamlReader reader = {.draft = draft, .complaint = complaint};
    if (!run_parser(text, NULL, complaint) || !run_parser(text, &reader.document, complaint)) {
        return false;
    }
    const bool read = read_entries(&reader);
    yaml_document_delete(&reader.document);
    return read;
}
