#include "scenario/gds_select.h"

#include <ctype.h>

// A list in a message stops after this many bytes.
enum { LISTED_BYTES = 460 };

typedef LIST(GdsLayer) Layers;

static bool has_room(const Complaint *complaint) {
    return strlen(complaint->text) < LISTED_BYTES;
}

static void list_cells(const GdsLibrary *library, bool top, const char *lead,
                       Complaint *complaint) {
    size_t listed = 0, unlisted = 0;
    for (const GdsCell *cell = library->cells; cell < library->cells + library->cell_count;
         cell++) {
        if (cell->is_top == top && has_room(complaint)) {
            complain(complaint, "%s'%s'", listed++ ? ", " : lead, phrase_excerpt(cell->name).text);
        } else {
            unlisted += cell->is_top == top;
        }
    }
    if (listed > 0 && unlisted > 0) {
        complain(complaint, " and %zu more", unlisted);
    }
}

static bool refuse_cell(const GdsLibrary *library, const char *name, Complaint *complaint) {
    complain(complaint, "the file has no cell '%s'", phrase_excerpt(name).text);
    for (size_t k = 0; k < library->cell_count; k++) {
        if (strcasecmp(library->cells[k].name, name) == 0) {
            complain(complaint, ", but has '%s'", phrase_excerpt(library->cells[k].name).text);
            break;
        }
    }
    list_cells(library, true, "; top cells: ", complaint);
    list_cells(library, false, "; other cells: ", complaint);
    return false;
}

bool gds_select_cell(const GdsLibrary *library, const char *name, uint32_t *cell,
                     Complaint *complaint) {
    if (name) {
        *cell = gds_find_cell(library, name);
        return *cell != GDS_NO_CELL || refuse_cell(library, name, complaint);
    }
    size_t tops = 0;
    for (uint32_t k = 0; k < library->cell_count; k++) {
        *cell = library->cells[k].is_top ? k : *cell;
        tops += library->cells[k].is_top;
    }
    if (tops == 0) {
        complain(complaint, "the file has no top cell, as its references form a cycle");
        list_cells(library, false, "; cells: ", complaint);
    } else if (tops > 1) {
        complain(complaint, "the file has %zu top cells, so 'cell' must name one", tops);
        list_cells(library, true, ": ", complaint);
    }
    return tops == 1;
}

static const char *skip_blanks(const char *text) {
    return text + strspn(text, " \t");
}

static bool parse_number(const char **text, int32_t *number) {
    const char *start = skip_blanks(*text);
    char *end;
    const long value = strtol(start, &end, 10);
    *text = skip_blanks(end);
    *number = (int32_t)(value & UINT16_MAX);
    return isdigit((unsigned char)*start) && value <= UINT16_MAX;
}

static bool parse_layer(const char **text, int32_t *number, int32_t *datatype) {
    *datatype = ANY_DATATYPE;
    if (!parse_number(text, number)) {
        return false;
    }
    if (**text == '/') {
        ++*text;
        return parse_number(text, datatype);
    }
    return true;
}

bool layers_parse(const char *text, LayerChoice *choice, Complaint *complaint) {
    for (choice->count = 0; choice->count < MOST_CHOSEN_LAYERS; text++) {
        const size_t k = choice->count++;
        if (!parse_layer(&text, &choice->items[k].number, &choice->items[k].datatype) ||
            (*text != ',' && *text != '\0')) {
            return complain(complaint,
                            "give a layer and a datatype from 0 to %d, as in '1/0', or a list of "
                            "them, as in '1/0, 2/0'",
                            UINT16_MAX);
        }
        if (*text == '\0') {
            return true;
        }
    }
    return complain(complaint, "one shape takes at most %d layers", MOST_CHOSEN_LAYERS);
}

static bool matches(const LayerChoice *choice, size_t k, GdsLayer layer) {
    return choice->items[k].number == layer.number && (choice->items[k].datatype == ANY_DATATYPE ||
                                                       choice->items[k].datatype == layer.datatype);
}

bool layer_is_chosen(const LayerChoice *choice, GdsLayer layer) {
    bool chosen = false;
    for (size_t k = 0; k < choice->count && !chosen; k++) {
        chosen = matches(choice, k, layer);
    }
    return chosen;
}

static int compare_layers(const void *first, const void *second) {
    const GdsLayer *a = first, *b = second;
    return a->number != b->number ? a->number - b->number : a->datatype - b->datatype;
}

static void sort_unique(Layers *layers) {
    if (layers->count == 0) {
        return;
    }
    qsort(layers->items, layers->count, sizeof *layers->items, compare_layers);
    size_t kept = 1;
    for (size_t k = 1; k < layers->count; k++) {
        if (compare_layers(&layers->items[kept - 1], &layers->items[k]) != 0) {
            layers->items[kept++] = layers->items[k];
        }
    }
    layers->count = kept;
}

// False if memory ran out.
static bool collect_layers(const GdsLibrary *library, uint32_t top, Layers *layers) {
    bool *reached = calloc(library->cell_count, sizeof *reached);
    LIST(uint32_t) waiting = {0};
    bool added = reached && LIST_PUSH(&waiting, top);
    while (added && waiting.count > 0) {
        const uint32_t cell = waiting.items[--waiting.count];
        for (size_t k = 0; k < library->cells[cell].count && added; k++) {
            const GdsElement *element = gds_element(library, cell, k);
            const uint32_t child = element->reference.cell;
            if (child != GDS_NO_CELL && !reached[child]) {
                reached[child] = true;
                added = LIST_PUSH(&waiting, child);
            } else if (element->kind != GDS_REFERENCE &&
                       (layers->count == 0 ||
                        compare_layers(&layers->items[layers->count - 1], &element->layer) != 0)) {
                added = LIST_PUSH(layers, element->layer);
            }
        }
    }
    sort_unique(layers);
    LIST_FREE(&waiting);
    free(reached);
    return added;
}

static bool refuse_layer(const char *cell, int32_t number, int32_t datatype, const Layers *layers,
                         Complaint *complaint) {
    complain(complaint, "cell '%s' has nothing on layer %d", phrase_excerpt(cell).text, number);
    if (datatype != ANY_DATATYPE) {
        complain(complaint, "/%d", datatype);
    }
    complain(complaint, "%s", layers->count > 0 ? "; it has " : ", nor on any other");
    size_t k = 0;
    for (; k < layers->count && has_room(complaint); k++) {
        complain(complaint, "%s%d/%d", k > 0 ? ", " : "", layers->items[k].number,
                 layers->items[k].datatype);
    }
    if (k < layers->count) {
        complain(complaint, " and %zu more", layers->count - k);
    }
    return false;
}

bool gds_check_layers(const GdsLibrary *library, uint32_t cell, const LayerChoice *choice,
                      Complaint *complaint) {
    Layers layers = {0};
    bool sound = collect_layers(library, cell, &layers) ||
                 complain(complaint, "there is not enough memory for the layout");
    for (size_t k = 0; k < choice->count && sound; k++) {
        bool found = false;
        for (size_t n = 0; n < layers.count && !found; n++) {
            found = matches(choice, k, layers.items[n]);
        }
        sound = found || refuse_layer(library->cells[cell].name, choice->items[k].number,
                                      choice->items[k].datatype, &layers, complaint);
    }
    LIST_FREE(&layers);
    return sound;
}
