// Opens and closes HDF5 files, on disk and in memory.
#include "export/hdf5_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/version.h"
#include "export/hdf5_internal.h"
#include "scenario/hdf5_lock.h"

// HDF5 looks for a file of an image's name, so this is one that cannot exist.
static const char IMAGE_NAME[] = "/dev/null/image";
enum { IMAGE_INCREMENT = 1 << 10 };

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

hid_t hdf5_checked(Hdf5File *file, hid_t result) {
    if (result < 0 && !file->error) {
        int error = errno;
        H5Ewalk2(H5E_DEFAULT, H5E_WALK_DOWNWARD, take_quoted_errno, &error);
        file->error = error ? error : EIO;
    }
    return result;
}

static Hdf5File start(const char *path) {
    hdf5_lock();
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
    file.id =
        hdf5_checked(&file, H5Fcreate(file_draft(path).text, H5F_ACC_TRUNC, H5P_DEFAULT, access));
    H5Pclose(access);
    hdf5_set_text(&file, "/", "format", format);
    hdf5_set_integer(&file, "/", "format_version", format_version);
    hdf5_set_text(&file, "/", "version", FDTD_VERSION);
    return file;
}

// So that a power cut cannot leave an empty file in the place of a good one.
static void force_to_disk(Hdf5File *file) {
    const int draft = open(file_draft(file->path.text).text, O_RDONLY | O_CLOEXEC);
    if (hdf5_checked(file, draft) >= 0) {
        hdf5_checked(file, fsync(draft));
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
    file.id = hdf5_checked(&file, H5Fopen(path, H5F_ACC_RDONLY, access));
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
    file.id = hdf5_checked(&file, H5Fcreate(IMAGE_NAME, H5F_ACC_TRUNC, H5P_DEFAULT, access));
    H5Pclose(access);
    return file;
}

Hdf5File hdf5_open_image(Bytes *image) {
    Hdf5File file = start(IMAGE_NAME);
    const hid_t access = create_image_access(image);
    file.id = hdf5_checked(&file, H5Fopen(IMAGE_NAME, H5F_ACC_RDONLY, access));
    H5Pclose(access);
    return file;
}

void hdf5_close_array(Hdf5File *file) {
    if (file->array > 0) {
        hdf5_checked(file, H5Dclose(file->array));
    }
    file->array = 0;
}

void hdf5_close(Hdf5File *file) {
    hdf5_close_array(file);
    hdf5_checked(file, H5Fflush(file->id, H5F_SCOPE_LOCAL)); // gives an image its whole length
    hdf5_checked(file, H5Fclose(file->id));
    hdf5_unlock();
}
