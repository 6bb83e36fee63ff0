// A record is its length in two bytes, its type, the type of its data, and the data, all
// big-endian. Records that draw nothing, such as texts, nodes and properties, are skipped.
#include "scenario/gds.h"

#include <errno.h>
#include <math.h>

typedef enum {
    RECORD_HEADER = 0x00,
    RECORD_UNITS = 0x03,
    RECORD_ENDLIB = 0x04,
    RECORD_BGNSTR = 0x05,
    RECORD_STRNAME = 0x06,
    RECORD_ENDSTR = 0x07,
    RECORD_BOUNDARY = 0x08,
    RECORD_PATH = 0x09,
    RECORD_SREF = 0x0A,
    RECORD_AREF = 0x0B,
    RECORD_TEXT = 0x0C,
    RECORD_LAYER = 0x0D,
    RECORD_DATATYPE = 0x0E,
    RECORD_WIDTH = 0x0F,
    RECORD_XY = 0x10,
    RECORD_ENDEL = 0x11,
    RECORD_SNAME = 0x12,
    RECORD_COLROW = 0x13,
    RECORD_NODE = 0x15,
    RECORD_STRANS = 0x1A,
    RECORD_MAG = 0x1B,
    RECORD_ANGLE = 0x1C,
    RECORD_PATHTYPE = 0x21,
    RECORD_BOX = 0x2D,
    RECORD_BOXTYPE = 0x2E,
    RECORD_BGNEXTN = 0x30,
    RECORD_ENDEXTN = 0x31,
    RECORD_TYPES = 0x100
} RecordType;

static const uint8_t LEAST_BYTES[RECORD_TYPES] = {
    [RECORD_UNITS] = 16,   [RECORD_LAYER] = 2,   [RECORD_DATATYPE] = 2, [RECORD_WIDTH] = 4,
    [RECORD_COLROW] = 4,   [RECORD_STRANS] = 2,  [RECORD_MAG] = 8,      [RECORD_ANGLE] = 8,
    [RECORD_PATHTYPE] = 2, [RECORD_BOXTYPE] = 2, [RECORD_BGNEXTN] = 4,  [RECORD_ENDEXTN] = 4};

enum { HEAD_BYTES = 4, POINT_BYTES = 8 };
enum { STRANS_REFLECTED = 0x8000, STRANS_MAGNIFICATION = 0x4, STRANS_ANGLE = 0x2 };
#define NO_NAME UINT32_MAX

// KLayout keeps the parameters of its PCells in this cell.
static const char CONTEXT_CELL[] = "$$$CONTEXT_INFO$$$";

typedef struct {
    FILE *file;
    Complaint *complaint;
    size_t start, end; // of the current record, in the file
    RecordType type;
    size_t size; // of its data
    uint8_t data[UINT16_MAX];

    double unit;
    LIST(GdsCell) cells;
    LIST(uint32_t) cell_names;
    LIST(GdsElement) elements;
    LIST(GdsPoint) points;
    LIST(char) names;
} Parser;

static bool damaged(const Parser *parser, const char *cause) {
    return complain(parser->complaint, "the GDSII file is damaged at byte %zu: %s; export it again",
                    parser->start, cause);
}

static bool allocated(const Parser *parser, bool succeeded) {
    return succeeded || complain(parser->complaint, "there is not enough memory for the file");
}

static uint16_t word_at(const uint8_t *bytes) {
    return (uint16_t)(bytes[0] << 8 | bytes[1]);
}

static int32_t integer_at(const uint8_t *bytes) {
    return (int32_t)((uint32_t)word_at(bytes) << 16 | word_at(bytes + 2));
}

// A sign, a power of 16 in excess 64, and a fraction of 56 bits.
static double real_at(const uint8_t *bytes) {
    uint64_t fraction = 0;
    for (int k = 1; k < 8; k++) {
        fraction = fraction << 8 | bytes[k];
    }
    return (bytes[0] & 0x80 ? -1 : 1) * ldexp((double)fraction, 4 * ((bytes[0] & 0x7F) - 64) - 56);
}

static bool read_bytes(Parser *parser, uint8_t *bytes, size_t count) {
    parser->end += fread(bytes, 1, count, parser->file);
    if (ferror_unlocked(parser->file)) {
        return complain(parser->complaint, "cannot read the file: %s", strerror(errno));
    }
    return !feof_unlocked(parser->file) ||
           complain(parser->complaint,
                    "the GDSII file is truncated: it stops after %zu bytes, before its ENDLIB "
                    "record; copy or export it again",
                    parser->end);
}

static bool check_format(const Parser *parser, const uint8_t head[HEAD_BYTES]) {
    const char *cause =
        memcmp(head, "%SEM", HEAD_BYTES) == 0 ? "is in the OASIS format; save it as GDSII"
        : word_at(head) == 0x1F8B             ? "is compressed with gzip; unpack it first"
        : word_at(head + 2) != 0x0002         ? "is not GDSII, which starts with a HEADER record"
                                              : NULL;
    return !cause || complain(parser->complaint, "the file %s", cause);
}

static bool next_record(Parser *parser) {
    uint8_t head[HEAD_BYTES];
    parser->start = parser->end;
    if (!read_bytes(parser, head, HEAD_BYTES) ||
        (parser->start == 0 && !check_format(parser, head))) {
        return false;
    }
    parser->type = (RecordType)head[2];
    if (word_at(head) < HEAD_BYTES + LEAST_BYTES[parser->type]) {
        return damaged(parser, "a record is too short");
    }
    parser->size = word_at(head) - (size_t)HEAD_BYTES;
    return read_bytes(parser, parser->data, parser->size);
}

static bool read_name(Parser *parser, uint32_t *name) {
    const size_t length = strnlen((const char *)parser->data, parser->size);
    if (!allocated(parser, LIST_RESERVE(&parser->names, length + 1))) {
        return false;
    }
    *name = (uint32_t)parser->names.count;
    *(char *)mempcpy(parser->names.items + *name, parser->data, length) = '\0';
    parser->names.count += length + 1;
    return true;
}

// A long list of points may take several records.
static bool read_points(Parser *parser) {
    if (parser->size % POINT_BYTES != 0) {
        return damaged(parser, "an XY record holds part of a point");
    }
    bool added = true;
    for (const uint8_t *at = parser->data; at < parser->data + parser->size && added;
         at += POINT_BYTES) {
        added = LIST_PUSH(&parser->points, (GdsPoint){integer_at(at), integer_at(at + 4)});
    }
    return allocated(parser, added);
}

static bool begins_element(RecordType type) {
    return (type >= RECORD_BOUNDARY && type <= RECORD_TEXT) || type == RECORD_NODE ||
           type == RECORD_BOX;
}

static bool begins_or_ends_cell(RecordType type) {
    return type >= RECORD_ENDLIB && type <= RECORD_ENDSTR;
}

static bool read_attribute(Parser *parser, GdsElement *element) {
    const uint8_t *data = parser->data;
    GdsReference *reference = &element->reference;
    switch (parser->type) {
    case RECORD_XY:
        return read_points(parser);
    case RECORD_SNAME:
        return read_name(parser, &reference->name);
    case RECORD_LAYER:
        element->layer.number = word_at(data);
        return true;
    case RECORD_DATATYPE:
    case RECORD_BOXTYPE:
        element->layer.datatype = word_at(data);
        return true;
    case RECORD_WIDTH:
        element->path.width = integer_at(data);
        return true;
    case RECORD_PATHTYPE:
        element->path.ends = (GdsPathEnds)word_at(data);
        return true;
    case RECORD_BGNEXTN:
    case RECORD_ENDEXTN:
        element->path.extension[parser->type == RECORD_ENDEXTN] = integer_at(data);
        return true;
    case RECORD_COLROW:
        reference->columns = word_at(data);
        reference->rows = word_at(data + 2);
        return true;
    case RECORD_STRANS:
        reference->reflected = word_at(data) & STRANS_REFLECTED;
        reference->absolute_magnification = word_at(data) & STRANS_MAGNIFICATION;
        reference->absolute_angle = word_at(data) & STRANS_ANGLE;
        return true;
    case RECORD_MAG:
        reference->magnification = real_at(data);
        return true;
    case RECORD_ANGLE:
        reference->angle = fmod(real_at(data), 360);
        return true;
    default:
        return !(begins_element(parser->type) || begins_or_ends_cell(parser->type)) ||
               damaged(parser, "an element lacks its ENDEL record");
    }
}

// NULL if there is none.
static const char *fault_of(const GdsElement *element, RecordType type) {
    const GdsReference *reference = &element->reference;
    if (element->kind == GDS_REFERENCE) {
        return reference->name == NO_NAME ? "a reference names no cell"
               : element->count != (type == RECORD_AREF ? 3 : 1)
                   ? "a reference has the wrong number of points"
               : reference->columns == 0 || reference->rows == 0 ? "an array has no columns or rows"
               : type == RECORD_SREF && (reference->columns > 1 || reference->rows > 1)
                   ? "a single reference has columns or rows"
               : reference->magnification <= 0 ? "a magnification is not positive"
                                               : NULL;
    }
    const GdsPathEnds ends = element->path.ends;
    return element->count == 0 ? "an element has no points"
           : element->kind == GDS_PATH && ends > PATH_SQUARE && ends != PATH_EXTENDED
               ? "a path's type is none of 0, 1, 2 and 4"
               : NULL;
}

static bool read_element(Parser *parser) {
    const RecordType type = parser->type;
    GdsElement element = {.kind = type == RECORD_PATH                          ? GDS_PATH
                                  : type == RECORD_SREF || type == RECORD_AREF ? GDS_REFERENCE
                                                                               : GDS_POLYGON,
                          .first = (uint32_t)parser->points.count,
                          .reference = {.magnification = 1, .name = NO_NAME}};
    element.reference.columns = element.reference.rows = type != RECORD_AREF;
    do {
        if (!next_record(parser) || !read_attribute(parser, &element)) {
            return false;
        }
    } while (parser->type != RECORD_ENDEL);
    if (type == RECORD_TEXT || type == RECORD_NODE) {
        parser->points.count = element.first;
        return true;
    }
    element.count = (uint32_t)parser->points.count - element.first;
    const char *fault = fault_of(&element, type);
    return fault ? damaged(parser, fault)
                 : allocated(parser, LIST_PUSH(&parser->elements, element));
}

static bool read_cell(Parser *parser) {
    GdsCell cell = {.first = (uint32_t)parser->elements.count};
    uint32_t name = NO_NAME;
    if (!next_record(parser) ||
        !(parser->type == RECORD_STRNAME ? read_name(parser, &name)
                                         : damaged(parser, "a cell has no name"))) {
        return false;
    }
    do {
        if (!next_record(parser) || (begins_element(parser->type) && !read_element(parser))) {
            return false;
        }
    } while (!begins_or_ends_cell(parser->type));
    cell.count = (uint32_t)parser->elements.count - cell.first;
    return parser->type != RECORD_ENDSTR
               ? damaged(parser, "a cell lacks its ENDSTR record")
               : allocated(parser,
                           LIST_PUSH(&parser->cells, cell) && LIST_PUSH(&parser->cell_names, name));
}

// Whatever follows ENDLIB is padding.
static bool read_library(Parser *parser) {
    do {
        if (!next_record(parser)) {
            return false;
        }
        if (parser->type == RECORD_UNITS) {
            parser->unit = real_at(parser->data + 8);
        } else if (begins_element(parser->type)) {
            return damaged(parser, "an element lies outside any cell");
        } else if (parser->type == RECORD_BGNSTR && !read_cell(parser)) {
            return false;
        }
    } while (parser->type != RECORD_ENDLIB);
    return (parser->unit >= 1e-18 && parser->unit <= 1e6) ||
           damaged(parser, "no UNITS record gives a usable database unit");
}

static int compare_cells(const void *first, const void *second) {
    return strcmp(((const GdsCell *)first)->name, ((const GdsCell *)second)->name);
}

uint32_t gds_find_cell(const GdsLibrary *library, const char *name) {
    const GdsCell *cell = bsearch(&(GdsCell){.name = name}, library->cells, library->cell_count,
                                  sizeof *cell, compare_cells);
    return cell ? (uint32_t)(cell - library->cells) : GDS_NO_CELL;
}

static bool sort_cells(Parser *parser) {
    GdsCell *cells = parser->cells.items;
    if (parser->cells.count == 0) {
        return complain(parser->complaint, "the GDSII file has no cells");
    }
    for (size_t k = 0; k < parser->cells.count; k++) {
        cells[k].name = parser->names.items + parser->cell_names.items[k];
        cells[k].is_top = strcmp(cells[k].name, CONTEXT_CELL) != 0;
    }
    qsort(cells, parser->cells.count, sizeof *cells, compare_cells);
    for (size_t k = 1; k < parser->cells.count; k++) {
        if (compare_cells(&cells[k - 1], &cells[k]) == 0) {
            return complain(parser->complaint,
                            "the GDSII file has two cells named '%s'; rename one of them",
                            phrase_excerpt(cells[k].name).text);
        }
    }
    return true;
}

static void link_references(Parser *parser, const GdsLibrary *library) {
    GdsCell *cells = parser->cells.items;
    for (const GdsCell *cell = cells; cell < cells + parser->cells.count; cell++) {
        const bool is_context = strcmp(cell->name, CONTEXT_CELL) == 0;
        for (size_t k = cell->first; k < cell->first + cell->count; k++) {
            GdsReference *reference = &parser->elements.items[k].reference;
            reference->cell = parser->elements.items[k].kind == GDS_REFERENCE
                                  ? gds_find_cell(library, library->names + reference->name)
                                  : GDS_NO_CELL;
            if (reference->cell != GDS_NO_CELL && !is_context) {
                cells[reference->cell].is_top = false;
            }
        }
    }
}

bool gds_read(FILE *file, Pool *pool, GdsLibrary *library, Complaint *complaint) {
    Parser parser = {file, complaint, .unit = 0};
    const bool sound = read_library(&parser) && sort_cells(&parser);
    *library = (GdsLibrary){parser.unit,           parser.cells.items,  parser.cells.count,
                            parser.elements.items, parser.points.items, parser.names.items};
    if (sound) {
        link_references(&parser, library);
    }
    LIST_FREE(&parser.cell_names);
    void *const arrays[] = {parser.cells.items, parser.elements.items, parser.points.items,
                            parser.names.items};
    for (size_t k = 0; k < COUNT_OF(arrays); k++) {
        if (arrays[k]) {
            pool_adopt(pool, arrays[k]);
        }
    }
    return sound && allocated(&parser, !pool->failed);
}
