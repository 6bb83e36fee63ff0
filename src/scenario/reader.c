#include "scenario/reader.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>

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

const char *reader_input(Reader *reader, Form *form) {
    const char *path = reader_path(reader, form, "file");
    if (!path || !mistakes_allocated(&reader->mistakes, LIST_PUSH(&reader->files, path))) {
        return NULL;
    }
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode)) {
        form_refuse(form, "file", "there is no file '%s'; paths count from the scenario's folder",
                    phrase_excerpt(path).text);
        return NULL;
    }
    return path;
}

bool reader_table(Reader *reader, Form *form, const TableLayout *layout, Table *table) {
    const char *path = reader_input(reader, form);
    if (!path || reader->table_rows > LIMIT_ALL_TABLE_ROWS) {
        return false;
    }
    Complaint complaint = {0};
    if (!table_load(path, layout, &reader->scenario->pool, table, &complaint)) {
        return form_refuse(form, "file", "%s", complaint.text);
    }
    reader->table_rows += (double)table->row_count;
    return reader->table_rows <= LIMIT_ALL_TABLE_ROWS ||
           form_refuse(form, "file", "together the tables have more rows than the limit of %d",
                       LIMIT_ALL_TABLE_ROWS);
}

Component reader_component(const Reader *reader, Form *form, const char *key) {
    const Polarization polarization = reader->scenario->domain.polarization;
    if (!form_value(form, key)->text) {
        return slot_component(SLOT_Z, polarization);
    }
    const Component component = (Component)form_word(form, key);
    if (reader->polarization_is_known && !component_exists(component, polarization)) {
        form_refuse(form, key, "polarization %s; use one of those, or change it in [domain]",
                    polarization == POLARIZATION_TM ? "tm has only ez, hx and hy"
                                                    : "te has only hz, ex and ey");
    }
    return component;
}

void reader_box(const Reader *reader, const Form *form, double *center, double *size) {
    form_pair(form, "size", size);
    form_pair(form, "center", center);
    if (!form_has(form, "center")) {
        memcpy(center, reader->scenario->domain.center, PLANE_AXES * sizeof *center);
    }
}

Direction read_crossing(Form *form, double *from, double *to) {
    form_pair(form, "from", from);
    form_pair(form, "to", to);
    const double width = fabs(to[AXIS_X] - from[AXIS_X]), height = fabs(to[AXIS_Y] - from[AXIS_Y]);
    const Axis normal = width < height ? AXIS_X : AXIS_Y;
    const int word = form_has(form, "direction") ? form_word(form, "direction") : 2 * (int)normal;
    const Direction direction = {(Axis)(word / 2), word % 2 ? -1 : 1};
    if (form->sound && fmin(width, height) >= 1e-9 * fmax(width, height)) {
        form_refuse(form, "to",
                    "the line must run along x or y; give it the x or the y of 'from', "
                    "but not both");
    }
    if (form->sound && direction.axis != normal) {
        form_refuse(form, "direction", "it must cross the line; use %s",
                    normal == AXIS_X ? "+x or -x" : "+y or -y");
    }
    to[normal] = from[normal];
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
