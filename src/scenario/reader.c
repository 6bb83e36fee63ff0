#include "scenario/reader.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "scenario/bitmap.h"

#define ADVICE_3D "a third length in the domain's 'size' makes a scenario 3-D"

const char *reader_path(Reader *reader, const Form *form, const char *key) {
    const char *name = form_value(form, key)->text, *base = reader->scenario->path;
    if (!name) {
        return NULL;
    }
    const char *slash = strrchr(base, '/');
    const size_t folder = slash && *name != '/' ? (size_t)(slash + 1 - base) : 0;
    char *path = pool_allocate(&reader->scenario->pool, folder + strlen(name) + 1, 1);
    if (path) {
        stpcpy(mempcpy(path, base, folder), name);
        // A scenario written on Windows names its folders with backslashes.
        for (char *next = strchr(path + folder, '\\'); next; next = strchr(next, '\\')) {
            *next = '/';
        }
    }
    return path;
}

bool reader_list_file(Reader *reader, const char *path) {
    return mistakes_allocated(&reader->mistakes, LIST_PUSH(&reader->contents, (Contents){0}) &&
                                                     LIST_PUSH(&reader->files, path));
}

// A table's lengths and times count in SI units.
static uint64_t hash_contents(const Contents *contents, const TableLayout *layout) {
    const Table *table = &contents->table;
    const Bitmap *bitmap = &contents->bitmap;
    uint64_t hash = hash_bytes(HASH_OF((double)bitmap->width), bitmap->fill,
                               (size_t)(bitmap->width * bitmap->height));
    for (size_t column = 0; layout && column < TABLE_COLUMNS; column++) {
        const bool has_unit =
            layout->dimensions[column] != DIMENSION_NONE && table->units[column] > 0;
        for (size_t row = 0; row < table->row_count; row++) {
            hash = hash_number(hash,
                               table->columns[column][row] * (has_unit ? table->units[column] : 1));
        }
    }
    return hash;
}

// A table of this layout, or with none an image.
static bool load(Reader *reader, Form *form, const char *path, const TableLayout *layout,
                 Contents *contents) {
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode)) {
        return form_refuse(form, "file",
                           "there is no file '%s'; paths count from the scenario's folder",
                           phrase_excerpt(path).text);
    }
    if (layout && reader->table_rows > LIMIT_ALL_TABLE_ROWS) {
        return false;
    }
    Pool *pool = &reader->scenario->pool;
    Complaint complaint = {0};
    const bool loaded = layout ? table_load(path, layout, pool, &contents->table, &complaint)
                               : bitmap_load(path, LIMIT_PIXELS - reader->pixels, pool,
                                             &contents->bitmap, &complaint);
    contents->hash = loaded ? hash_contents(contents, layout) : 0;
    return loaded || form_refuse(form, "file", "%s", complaint.text);
}

// NULL if the form names no file, or a faulty one.
static const Contents *contents_of(Reader *reader, Form *form, const TableLayout *layout) {
    const char *path = reader_path(reader, form, "file");
    // A path that was lost for want of memory would shift the numbers of the later ones.
    if (!path || reader->scenario->pool.failed || !reader_list_file(reader, path)) {
        return NULL;
    }
    const size_t number = reader->files.count - 1;
    Contents *contents = &reader->contents.items[number];
    if (reader->cached) {
        *contents = reader->cached[number];
    } else if (!load(reader, form, path, layout, contents)) {
        return NULL;
    }
    form_means(form, "file", contents->hash);
    return contents;
}

bool reader_table(Reader *reader, Form *form, const TableLayout *layout, Table *table) {
    const Contents *contents = contents_of(reader, form, layout);
    if (!contents) {
        return false;
    }
    *table = contents->table;
    reader->table_rows += (double)table->row_count;
    return reader->table_rows <= LIMIT_ALL_TABLE_ROWS ||
           form_refuse(form, "file", "together the tables have more rows than the limit of %d",
                       LIMIT_ALL_TABLE_ROWS);
}

Bitmap reader_image(Reader *reader, Form *form) {
    const Contents *contents = contents_of(reader, form, NULL);
    const Bitmap bitmap = contents ? contents->bitmap : (Bitmap){0};
    reader->pixels += (double)(bitmap.width * bitmap.height);
    return bitmap;
}

void reader_vector(const Reader *reader, Form *form, const char *key, double vector[AXES_3D]) {
    form_numbers(form, key, vector, AXES_3D);
    const size_t count = form_value(form, key)->count;
    if (form_has(form, key) && count > 0 && reader->axes > 0 && count != reader->axes) {
        form_refuse(form, key, "%s",
                    reader->axes == AXES_3D
                        ? "the domain is 3-D, so give three values, for x, y and z"
                        : "the domain is 2-D, so give two values, for x and y; " ADVICE_3D);
    }
}

void reader_only_3d(const Reader *reader, Form *form, const char *key) {
    if (reader->axes == AXES_2D && form_has(form, key) && form_value(form, key)->text) {
        form_refuse(form, key, "that is for 3-D only; " ADVICE_3D);
    }
}

void reader_only_2d(const Reader *reader, Form *form, const char *key, const char *remedy) {
    if (reader->axes == AXES_3D && form_has(form, key) && form_value(form, key)->text) {
        form_refuse(form, key, "that is for 2-D only; %s", remedy);
    }
}

Component reader_component(const Reader *reader, Form *form, const char *key) {
    const Polarization polarization = reader->scenario->domain.polarization;
    if (!form_value(form, key)->text) {
        return slot_component(SLOT_EZ, polarization);
    }
    const Component component = (Component)form_word(form, key);
    if (reader->polarization_is_known && !component_exists(component, polarization)) {
        form_refuse(form, key, "polarization %s; use one of those, or change it in [domain]",
                    polarization == POLARIZATION_TM ? "tm has only ez, hx and hy"
                                                    : "te has only hz, ex and ey");
    }
    return component;
}

void reader_box(const Reader *reader, Form *form, double *center, double *size) {
    reader_vector(reader, form, "size", size);
    reader_vector(reader, form, "center", center);
    if (!form_has(form, "center")) {
        memcpy(center, reader->scenario->domain.center, AXES_3D * sizeof *center);
    }
    form_means(form, "center", hash_numbers(0, (Numbers){center, AXES_3D}));
}

// The one axis along which two points agree, or AXES_3D if there are none or several.
static Axis flat_axis(const double *from, const double *to, Axis axes) {
    double longest = 0;
    for (Axis axis = AXIS_X; axis < axes; axis++) {
        longest = fmax(longest, fabs(to[axis] - from[axis]));
    }
    Axis found = AXES_3D;
    int count = 0;
    for (Axis axis = AXIS_X; axis < axes; axis++) {
        if (fabs(to[axis] - from[axis]) < 1e-9 * longest) {
            found = axis;
            count++;
        }
    }
    return count == 1 ? found : AXES_3D;
}

Direction reader_direction(const Form *form) {
    const int word = form_word(form, "direction");
    return (Direction){(Axis)(word / 2), word % 2 ? -1 : 1};
}

Direction read_crossing(const Reader *reader, Form *form, double *from, double *to) {
    reader_vector(reader, form, "from", from);
    reader_vector(reader, form, "to", to);
    const bool is_3d = reader->axes == AXES_3D;
    const Axis normal = flat_axis(from, to, is_3d ? AXES_3D : AXES_2D);
    const bool checkable = form->sound && reader->axes > 0;
    if (normal == AXES_3D) {
        if (checkable) {
            form_refuse(form, "to", "%s",
                        is_3d ? "the rectangle must lie across x, y or z; give it exactly one "
                                "coordinate of 'from'"
                              : "the line must run along x or y; give it the x or the y of "
                                "'from', but not both");
        }
        return (Direction){0};
    }
    const Direction direction =
        form_has(form, "direction") ? reader_direction(form) : (Direction){normal, 1};
    if (checkable && direction.axis != normal) {
        form_refuse(form, "direction", "it must cross the %s; use +%c or -%c",
                    is_3d ? "rectangle" : "line", "xyz"[normal], "xyz"[normal]);
    }
    to[normal] = from[normal];
    form_means(form, "direction", HASH_OF(direction.axis, direction.sign));
    return direction;
}

void check_dimension(Form *form, const char *key, Dimension wanted) {
    const Dimension given = form_value(form, key)->dimension;
    if (given != DIMENSION_NONE && given != wanted) {
        form_refuse(form, key, "here it must be %s such as %s, but is %s",
                    dimension_facts(wanted)->noun, dimension_facts(wanted)->example,
                    dimension_facts(given)->noun);
    }
}
