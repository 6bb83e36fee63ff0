#include "export/hdf5_file.h"

#include <errno.h>
#include <fcntl.h>
#include <hdf5.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/version.h"

// HDF5 quotes errno in its message, and may change it while it looks up the time zone for that.
static herr_t take_quoted_errno(unsigned depth, const H5E_error2_t *entry, void *error) {
    (void)depth;
    static const char label[] = "errno = ";
    const char *quoted = entry->desc ? strstr(entry->desc, label) : NULL;
    if (quoted) {
        *(int *)error = (int)strtol(quoted + strlen(label), NULL, 10);
    }
    return 0;
}

// Passes on what an HDF5 call gave, and notes the first failure. A call that is given the result of
// a failed one fails in turn, and does no harm.
static hid_t checked(Hdf5File *file, hid_t result) {
    if (result < 0 && !file->error) {
        int error = errno;
        H5Ewalk2(H5E_DEFAULT, H5E_WALK_DOWNWARD, take_quoted_errno, &error);
        file->error = error ? error : EIO;
    }
    return result;
}

static Hdf5File start(const char *path) {
    // After a full disk, the library's exit handler would crash on the file that it cannot close.
    H5dont_atexit();
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    errno = 0;
    return (Hdf5File){.path = path_format("%s", path)};
}

// The cache of the file's own structures would grow with every run of a sweep.
static void limit_cache(hid_t access) {
    H5AC_cache_config_t cache = {.version = H5AC__CURR_CACHE_CONFIG_VERSION};
    H5Pget_mdc_config(access, &cache);
    cache.initial_size = cache.min_size = cache.max_size = 128 << 10;
    H5Pset_mdc_config(access, &cache);
}

// HDF5 fails where a file system refuses locks, as NFS and Lustre may. It needs none, since a file
// is written under another name, and never changed.
static hid_t create_access(void) {
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_file_locking(access, false, true);
    return access;
}

Hdf5File hdf5_create(const char *path, const char *format, int format_version) {
    Hdf5File file = start(path);
    const hid_t access = create_access();
    // The format of HDF5 1.8 is the oldest that has checksums on its own structures.
    H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18);
    // Unbuffered, a failed write shows at once, and not when the array is closed.
    H5Pset_sieve_buf_size(access, 0);
    limit_cache(access);
    file.id = checked(&file, H5Fcreate(file_draft(path).text, H5F_ACC_TRUNC, H5P_DEFAULT, access));
    H5Pclose(access);
    hdf5_set_text(&file, "/", "format", format);
    hdf5_set_integer(&file, "/", "format_version", format_version);
    hdf5_set_text(&file, "/", "version", FDTD_VERSION);
    return file;
}

// So that a power cut cannot leave an empty file in the place of a good one.
static void force_to_disk(Hdf5File *file) {
    const int draft = open(file_draft(file->path.text).text, O_RDONLY | O_CLOEXEC);
    if (checked(file, draft) >= 0) {
        checked(file, fsync(draft));
        close(draft);
    }
}

Status hdf5_publish(Hdf5File *file, Status status, Report *report) {
    hdf5_close(file);
    force_to_disk(file);
    if (status == STATUS_OK && file->error) {
        status = report_unwritable(report, file->path.text, file->error);
    }
    return file_publish(file->path.text, status, report);
}

Hdf5File hdf5_open(const char *path) {
    Hdf5File file = start(path);
    const hid_t access = create_access();
    file.id = checked(&file, H5Fopen(path, H5F_ACC_RDONLY, access));
    H5Pclose(access);
    return file;
}

void hdf5_close(Hdf5File *file) {
    checked(file, H5Fclose(file->id));
}

void hdf5_add_group(Hdf5File *file, const char *group) {
    if (!file->error) {
        H5Gclose(checked(file, H5Gcreate2(file->id, group, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)));
    }
}

static hid_t create_type(Element element) {
    if (element != ELEMENT_COMPLEX) {
        return H5Tcopy(element == ELEMENT_BYTE    ? H5T_NATIVE_UINT8
                       : element == ELEMENT_FLOAT ? H5T_NATIVE_FLOAT
                                                  : H5T_NATIVE_DOUBLE);
    }
    // h5py reads members of these names as complex numbers.
    const hid_t type = H5Tcreate(H5T_COMPOUND, 2 * sizeof(double));
    H5Tinsert(type, "r", 0, H5T_NATIVE_DOUBLE);
    H5Tinsert(type, "i", sizeof(double), H5T_NATIVE_DOUBLE);
    return type;
}

void hdf5_add_array(Hdf5File *file, const char *array, Layout layout, const void *values) {
    if (file->error) {
        return;
    }
    hsize_t extents[HDF5_MAX_RANK];
    for (int k = 0; k < layout.rank; k++) {
        extents[k] = layout.extents[k];
    }
    const hid_t type = create_type(layout.element);
    const hid_t space = H5Screate_simple(layout.rank, extents, NULL);
    H5Dclose(checked(
        file, H5Dcreate2(file->id, array, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)));
    H5Sclose(space);
    H5Tclose(type);
    if (values && layout.extents[0] > 0) {
        hdf5_write_rows(file, array, (Rows){0, layout.extents[0]}, values);
    }
}

void hdf5_add_numbers(Hdf5File *file, const char *array, const double *values, size_t count,
                      const char *units) {
    hdf5_add_array(file, array, (Layout){ELEMENT_DOUBLE, 1, {count}}, values);
    hdf5_set_text(file, array, "units", units);
}

// Some rows of an open array, as they lie in the file and in memory.
typedef struct {
    hid_t array, type, in_file, in_memory;
} Selection;

static Selection select_rows(Hdf5File *file, const char *array, Rows rows) {
    Selection selection = {.array = checked(file, H5Dopen2(file->id, array, H5P_DEFAULT))};
    selection.type = H5Dget_type(selection.array);
    selection.in_file = H5Dget_space(selection.array);
    hsize_t first[H5S_MAX_RANK] = {rows.first}, extents[H5S_MAX_RANK];
    const int rank = H5Sget_simple_extent_dims(selection.in_file, extents, NULL);
    extents[0] = rows.count;
    checked(file,
            H5Sselect_hyperslab(selection.in_file, H5S_SELECT_SET, first, NULL, extents, NULL));
    selection.in_memory = H5Screate_simple(rank, extents, NULL);
    return selection;
}

static void release(Hdf5File *file, const Selection *selection) {
    H5Sclose(selection->in_memory);
    H5Sclose(selection->in_file);
    H5Tclose(selection->type);
    checked(file, H5Dclose(selection->array));
}

void hdf5_write_rows(Hdf5File *file, const char *array, Rows rows, const void *values) {
    if (!file->error) {
        const Selection to = select_rows(file, array, rows);
        checked(file, H5Dwrite(to.array, to.type, to.in_memory, to.in_file, H5P_DEFAULT, values));
        release(file, &to);
    }
}

void hdf5_read_bytes(Hdf5File *file, const char *array, Rows rows, void *bytes) {
    if (!file->error) {
        const Selection from = select_rows(file, array, rows);
        checked(file, H5Dread(from.array, H5T_NATIVE_UINT8, from.in_memory, from.in_file,
                              H5P_DEFAULT, bytes));
        release(file, &from);
    }
}

bool hdf5_has(Hdf5File *file, const char *object) {
    return !file->error && checked(file, H5Lexists(file->id, object, H5P_DEFAULT)) > 0;
}

size_t hdf5_byte_count(Hdf5File *file, const char *array) {
    if (file->error) {
        return 0;
    }
    const hid_t opened = H5Dopen2(file->id, array, H5P_DEFAULT);
    const hid_t space = H5Dget_space(opened);
    const hssize_t count =
        H5Sget_simple_extent_ndims(space) == 1 ? H5Sget_simple_extent_npoints(space) : -1;
    H5Sclose(space);
    H5Dclose(opened);
    return checked(file, count) < 0 ? 0 : (size_t)count;
}

static void set_attribute(Hdf5File *file, const char *object, const char *name, hid_t type,
                          const void *value) {
    if (file->error) {
        return;
    }
    const hid_t owner = H5Oopen(file->id, object, H5P_DEFAULT);
    const hid_t space = H5Screate(H5S_SCALAR);
    const hid_t attribute = H5Acreate2(owner, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    checked(file, H5Awrite(attribute, type, value));
    H5Aclose(attribute);
    H5Sclose(space);
    H5Oclose(owner);
}

void hdf5_set_text(Hdf5File *file, const char *object, const char *name, const char *text) {
    const hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, H5T_VARIABLE);
    H5Tset_cset(type, H5T_CSET_UTF8);
    set_attribute(file, object, name, type, &text);
    H5Tclose(type);
}

void hdf5_set_integer(Hdf5File *file, const char *object, const char *name, int64_t value) {
    set_attribute(file, object, name, H5T_NATIVE_INT64, &value);
}

void hdf5_set_number(Hdf5File *file, const char *object, const char *name, double value) {
    set_attribute(file, object, name, H5T_NATIVE_DOUBLE, &value);
}

int64_t hdf5_integer(Hdf5File *file, const char *object, const char *name) {
    int64_t value = 0;
    if (file->error) {
        return value;
    }
    const hid_t attribute = H5Aopen_by_name(file->id, object, name, H5P_DEFAULT, H5P_DEFAULT);
    const hid_t space = H5Aget_space(attribute);
    const bool single = H5Sget_simple_extent_npoints(space) == 1;
    checked(file, single ? H5Aread(attribute, H5T_NATIVE_INT64, &value) : -1);
    H5Sclose(space);
    H5Aclose(attribute);
    return value;
}
