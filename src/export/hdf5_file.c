#include "export/hdf5_file.h"

#include <errno.h>
#include <fcntl.h>
#include <hdf5.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/version.h"

// HDF5 looks for a file of an image's name, so this is one that cannot exist.
static const char IMAGE_NAME[] = "/dev/null/image";
enum { IMAGE_INCREMENT = 1 << 10, CONVERSION_BYTES = 4 << 10 };

static pthread_mutex_t library_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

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
    pthread_mutex_lock(&library_lock);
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
    H5Pset_cache(access, 0, 1, SLAB_BYTES, 1); // one chunk, which slabs may fill bit by bit
    return access;
}

Hdf5File hdf5_create(const char *path, const char *format, int format_version, bool checksummed) {
    Hdf5File file = start(path);
    const hid_t access = create_access();
    // HDF5 1.8 put checksums on its own structures, and 1.10 on the indices of chunks too.
    const H5F_libver_t oldest = checksummed ? H5F_LIBVER_V110 : H5F_LIBVER_V18;
    H5Pset_libver_bounds(access, oldest, oldest);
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

// With these calls HDF5 works in the caller's bytes, where it would make several copies.
static void *image_allocate(size_t size, H5FD_file_image_op_t operation, void *image) {
    (void)size, (void)operation;
    return ((Bytes *)image)->bytes;
}

static void *image_copy(void *to, const void *from, size_t size, H5FD_file_image_op_t operation,
                        void *image) {
    (void)from, (void)size, (void)operation, (void)image;
    return to;
}

static void *image_resize(void *bytes, size_t size, H5FD_file_image_op_t operation, void *image) {
    (void)operation;
    char *resized = realloc(bytes, size);
    if (resized) {
        *(Bytes *)image = (Bytes){resized, size};
    }
    return resized;
}

static herr_t image_keep(void *bytes, H5FD_file_image_op_t operation, void *image) {
    (void)bytes, (void)operation, (void)image;
    return 0;
}

static void *share_image(void *image) {
    return image;
}

static herr_t unshare_image(void *image) {
    (void)image;
    return 0;
}

static hid_t create_image_access(Bytes *image) {
    const hid_t access = create_access();
    H5Pset_fapl_core(access, IMAGE_INCREMENT, false);
    H5Pset_file_image_callbacks(
        access, &(H5FD_file_image_callbacks_t){image_allocate, image_copy, image_resize, image_keep,
                                               share_image, unshare_image, image});
    H5Pset_file_image(access, image->bytes, image->size);
    return access;
}

Hdf5File hdf5_create_image(Bytes *image) {
    Hdf5File file = start(IMAGE_NAME);
    const hid_t access = create_image_access(image);
    H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18);
    file.id = checked(&file, H5Fcreate(IMAGE_NAME, H5F_ACC_TRUNC, H5P_DEFAULT, access));
    H5Pclose(access);
    return file;
}

Hdf5File hdf5_open_image(Bytes *image) {
    Hdf5File file = start(IMAGE_NAME);
    const hid_t access = create_image_access(image);
    file.id = checked(&file, H5Fopen(IMAGE_NAME, H5F_ACC_RDONLY, access));
    H5Pclose(access);
    return file;
}

static void close_array(Hdf5File *file) {
    if (file->array > 0) {
        checked(file, H5Dclose(file->array));
    }
    file->array = 0;
}

void hdf5_close(Hdf5File *file) {
    close_array(file);
    checked(file, H5Fflush(file->id, H5F_SCOPE_LOCAL)); // gives an image its whole length
    checked(file, H5Fclose(file->id));
    pthread_mutex_unlock(&library_lock);
}

void hdf5_add_group(Hdf5File *file, const char *group) {
    if (!file->error) {
        H5Gclose(checked(file, H5Gcreate2(file->id, group, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)));
    }
}

static hid_t create_type(Element element) {
    const hid_t types[] = {[ELEMENT_UINT16] = H5T_NATIVE_UINT16, [ELEMENT_INT32] = H5T_NATIVE_INT32,
                           [ELEMENT_INT64] = H5T_NATIVE_INT64,   [ELEMENT_FLOAT] = H5T_NATIVE_FLOAT,
                           [ELEMENT_DOUBLE] = H5T_NATIVE_DOUBLE, [ELEMENT_TEXT] = H5T_C_S1};
    const hid_t type = element == ELEMENT_COMPLEX ? H5Tcreate(H5T_COMPOUND, 2 * sizeof(double))
                                                  : H5Tcopy(types[element]);
    if (element == ELEMENT_COMPLEX) { // h5py reads members of these names as complex numbers
        H5Tinsert(type, "r", 0, H5T_NATIVE_DOUBLE);
        H5Tinsert(type, "i", sizeof(double), H5T_NATIVE_DOUBLE);
    } else if (element == ELEMENT_TEXT) {
        H5Tset_size(type, H5T_VARIABLE);
        H5Tset_cset(type, H5T_CSET_UTF8);
    }
    return type;
}

static hid_t compound_of(StructType *type) {
    if (type->id > 0) {
        return type->id;
    }
    type->id = H5Tcreate(H5T_COMPOUND, type->size);
    for (const StructMember *member = type->members; member->name; member++) {
        const hid_t own =
            member->words ? H5Tenum_create(H5T_NATIVE_INT32) : create_type(member->element);
        for (int32_t value = 0; member->words && member->words[value]; value++) {
            H5Tenum_insert(own, member->words[value], &value);
        }
        H5Tinsert(type->id, member->name, member->offset, own);
        H5Tclose(own);
    }
    return type->id;
}

static void *allocate_text(size_t size, void *pool) {
    return pool_allocate(pool, size, 1);
}

// Texts that are read go into the pool. By default, each transfer would clear a buffer of 1 MiB.
static hid_t transfer_into(Pool *pool) {
    static hid_t transfer;
    if (transfer <= 0) {
        transfer = H5Pcreate(H5P_DATASET_XFER);
        H5Pset_buffer(transfer, CONVERSION_BYTES, NULL, NULL);
    }
    H5Pset_vlen_mem_manager(transfer, allocate_text, pool, NULL, NULL);
    return transfer;
}

void hdf5_add_structs(Hdf5File *file, const char *array, StructType *type, const void *items,
                      size_t count) {
    const hid_t packed = H5Tcopy(compound_of(type));
    const hid_t space = H5Screate_simple(1, &(hsize_t){count}, NULL);
    H5Tpack(packed);
    const hid_t created =
        H5Dcreate2(file->id, array, packed, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    checked(file, H5Dwrite(created, type->id, H5S_ALL, H5S_ALL, transfer_into(NULL), items));
    H5Dclose(created);
    H5Sclose(space);
    H5Tclose(packed);
}

static void *read_whole(Hdf5File *file, const char *array, hid_t type, Pool *pool, size_t *count) {
    const hid_t opened = H5Dopen2(file->id, array, H5P_DEFAULT), space = H5Dget_space(opened);
    const hssize_t stored = checked(file, H5Sget_simple_extent_npoints(space));
    void *items = file->error ? NULL : pool_allocate(pool, (size_t)stored, H5Tget_size(type));
    checked(file, items ? H5Dread(opened, type, H5S_ALL, H5S_ALL, transfer_into(pool), items) : -1);
    *count = file->error ? 0 : (size_t)stored;
    H5Sclose(space);
    H5Dclose(opened);
    return items;
}

void *hdf5_read_array(Hdf5File *file, const char *array, Element element, Pool *pool,
                      size_t *count) {
    const hid_t type = create_type(element);
    void *values = read_whole(file, array, type, pool, count);
    H5Tclose(type);
    return values;
}

void *hdf5_read_structs(Hdf5File *file, const char *array, StructType *type, Pool *pool,
                        size_t *count) {
    return read_whole(file, array, compound_of(type), pool, count);
}

// MOST_RANK sizes in HDF5's own type.
#define SIZES(sizes) ((const hsize_t[MOST_RANK]){(sizes)[0], (sizes)[1], (sizes)[2], (sizes)[3]})

static hid_t create_space(const ArrayLayout *layout) {
    return H5Screate_simple(layout->rank, SIZES(layout->extents), NULL);
}

void hdf5_add_array(Hdf5File *file, const char *array, ArrayLayout layout, const void *values) {
    if (file->error) {
        return;
    }
    const hid_t type = create_type(layout.element);
    const hid_t space = create_space(&layout);
    H5Dclose(checked(
        file, H5Dcreate2(file->id, array, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)));
    H5Sclose(space);
    H5Tclose(type);
    if (values && layout.extents[0] > 0) {
        hdf5_write_rows(file, array, (Hdf5Rows){0, layout.extents[0]}, values);
    }
}

void hdf5_add_numbers(Hdf5File *file, const char *array, const double *values, size_t count,
                      const char *units) {
    hdf5_add_array(file, array, (ArrayLayout){ELEMENT_DOUBLE, 1, {count}}, values);
    hdf5_set_text(file, array, "units", units);
}

// With NULL for `read`, it writes.
static void move_box(Hdf5File *file, hid_t array, hid_t type, const hsize_t *first,
                     const hsize_t *extents, const void *written, void *read) {
    const hid_t in_file = H5Dget_space(array);
    const hid_t in_memory = H5Screate_simple(H5Sget_simple_extent_ndims(in_file), extents, NULL);
    checked(file, H5Sselect_hyperslab(in_file, H5S_SELECT_SET, first, NULL, extents, NULL));
    checked(file, read ? H5Dread(array, type, in_memory, in_file, H5P_DEFAULT, read)
                       : H5Dwrite(array, type, in_memory, in_file, H5P_DEFAULT, written));
    H5Sclose(in_memory);
    H5Sclose(in_file);
}

void hdf5_write_rows(Hdf5File *file, const char *array, Hdf5Rows rows, const void *values) {
    if (file->error) {
        return;
    }
    const hid_t opened = H5Dopen2(file->id, array, H5P_DEFAULT);
    const hid_t type = H5Dget_type(opened), space = H5Dget_space(opened);
    hsize_t first[H5S_MAX_RANK] = {rows.first}, extents[H5S_MAX_RANK];
    H5Sget_simple_extent_dims(space, extents, NULL);
    extents[0] = rows.count;
    move_box(file, opened, type, first, extents, values, NULL);
    H5Sclose(space);
    H5Tclose(type);
    checked(file, H5Dclose(opened));
}

// Fletcher-32 alone passes a chunk that has been wiped to zeros, and takes 0xFFFF for 0. Deflate at
// level 0 compresses nothing, and adds zlib's header and Adler-32, which show both.
void hdf5_create_checksummed(Hdf5File *file, const char *array, const ArrayLayout *layout) {
    close_array(file);
    if (file->error) {
        return;
    }
    ArraySlab slab = {0};
    array_next_slab(layout, &slab);
    const hid_t links = H5Pcreate(H5P_LINK_CREATE), storage = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_create_intermediate_group(links, true);
    H5Pset_chunk(storage, layout->rank, SIZES(slab.extents));
    H5Pset_deflate(storage, 0);
    H5Pset_fletcher32(storage);
    const hid_t type = create_type(layout->element);
    const hid_t space = create_space(layout);
    file->array =
        checked(file, H5Dcreate2(file->id, array, type, space, links, storage, H5P_DEFAULT));
    H5Sclose(space);
    H5Tclose(type);
    H5Pclose(storage);
    H5Pclose(links);
}

void hdf5_open_checksummed(Hdf5File *file, const char *array, const ArrayLayout *layout) {
    close_array(file);
    file->array = H5Dopen2(file->id, array, H5P_DEFAULT);
    const hid_t found = H5Dget_space(file->array);
    const hid_t wanted = create_space(layout);
    checked(file, H5Sextent_equal(found, wanted) > 0 ? 0 : -1);
    H5Sclose(wanted);
    H5Sclose(found);
}

static void move_slab(Hdf5File *file, Element element, const ArraySlab *slab, const void *written,
                      void *read) {
    if (!file->error) {
        const hid_t type = create_type(element);
        move_box(file, file->array, type, SIZES(slab->first), SIZES(slab->extents), written, read);
        H5Tclose(type);
    }
}

void hdf5_write_slab(Hdf5File *file, Element element, const ArraySlab *slab, const void *values) {
    move_slab(file, element, slab, values, NULL);
}

void hdf5_read_slab(Hdf5File *file, Element element, const ArraySlab *slab, void *values) {
    move_slab(file, element, slab, NULL, values);
}

bool hdf5_has(Hdf5File *file, const char *object) {
    return !file->error && H5Lexists(file->id, object, H5P_DEFAULT) > 0;
}

size_t hdf5_array_offset(Hdf5File *file, const char *array, size_t *bytes) {
    const hid_t opened = checked(file, H5Dopen2(file->id, array, H5P_DEFAULT));
    *bytes = H5Dget_storage_size(opened);
    const size_t offset = *bytes > 0 ? H5Dget_offset(opened) : 0;
    H5Dclose(opened);
    return offset;
}

void hdf5_set_attribute(Hdf5File *file, const char *object, const char *name, Element element,
                        const void *value) {
    if (file->error) {
        return;
    }
    const hid_t owner = H5Oopen(file->id, object, H5P_DEFAULT);
    const hid_t type = create_type(element), space = H5Screate(H5S_SCALAR);
    const hid_t attribute = H5Acreate2(owner, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    checked(file, H5Awrite(attribute, type, value));
    H5Aclose(attribute);
    H5Sclose(space);
    H5Tclose(type);
    H5Oclose(owner);
}

void hdf5_set_text(Hdf5File *file, const char *object, const char *name, const char *text) {
    hdf5_set_attribute(file, object, name, ELEMENT_TEXT, &text);
}

void hdf5_set_integer(Hdf5File *file, const char *object, const char *name, int64_t value) {
    hdf5_set_attribute(file, object, name, ELEMENT_INT64, &value);
}

void hdf5_set_number(Hdf5File *file, const char *object, const char *name, double value) {
    hdf5_set_attribute(file, object, name, ELEMENT_DOUBLE, &value);
}

void hdf5_read_attribute(Hdf5File *file, const char *object, const char *name, Element element,
                         void *value) {
    if (file->error) {
        return;
    }
    const hid_t attribute = H5Aopen_by_name(file->id, object, name, H5P_DEFAULT, H5P_DEFAULT);
    const hid_t type = create_type(element), space = H5Aget_space(attribute);
    checked(file, H5Sget_simple_extent_npoints(space) == 1 ? H5Aread(attribute, type, value) : -1);
    H5Sclose(space);
    H5Tclose(type);
    H5Aclose(attribute);
}

int64_t hdf5_integer(Hdf5File *file, const char *object, const char *name) {
    int64_t value = 0;
    hdf5_read_attribute(file, object, name, ELEMENT_INT64, &value);
    return value;
}
