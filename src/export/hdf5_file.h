// The calls that results.h5, checkpoint.h5 and a sweep's records need of HDF5. Objects are named by
// their paths within the file. After a failure the calls do nothing, so one check at the end is
// enough. HDF5 need not be built for threads, so a thread waits while another has a file open.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "core/array_layout.h"
#include "core/pool.h"
#include "export/file.h"

typedef struct {
    Path path;
    int64_t id;
    int64_t array; // the checksummed one that is open, or 0
    int error;     // an errno value; 0 while all is well
} Hdf5File;

// Some consecutive indices of an array's first axis.
typedef struct {
    size_t first, count;
} Hdf5Rows;

// A member of a struct. An enum is an ELEMENT_INT32 whose `words` name its values, up to a NULL.
typedef struct {
    const char *name;
    Element element;
    size_t offset;
    const char *const *words;
} StructMember;

// How an array of structs is stored: as a compound dataset, which HDF5 reads back by the names of
// the members and of the enums' values, whatever has become of their order.
typedef struct {
    size_t size;
    const StructMember *members; // up to one with no name
    int64_t id;                  // HDF5's own type, which is made on first use
} StructType;

// Starts a draft with the attributes `format`, `format_version` and `version`. Readers need HDF5
// 1.8, or 1.10 if it is to hold checksummed arrays.
Hdf5File hdf5_create(const char *path, const char *format, int format_version, bool checksummed);
// Closes the draft, and publishes it if `status` is STATUS_OK and all was written.
Status hdf5_publish(Hdf5File *file, Status status, Report *report);

void hdf5_add_group(Hdf5File *file, const char *group);
// With NULL for `values`, hdf5_write_rows or hdf5_write_box fills it.
void hdf5_add_array(Hdf5File *file, const char *array, ArrayLayout layout, const void *values);
// A row of doubles with the attribute `units`.
void hdf5_add_numbers(Hdf5File *file, const char *array, const double *values, size_t count,
                      const char *units);
void hdf5_write_rows(Hdf5File *file, const char *array, Hdf5Rows rows, const void *values);
void hdf5_write_box(Hdf5File *file, const char *array, const ArraySlab *box, const void *values);
void hdf5_add_structs(Hdf5File *file, const char *array, StructType *type, const void *items,
                      size_t count);
void hdf5_set_attribute(Hdf5File *file, const char *object, const char *name, Element element,
                        const void *value);
void hdf5_set_text(Hdf5File *file, const char *object, const char *name, const char *text);
void hdf5_set_integer(Hdf5File *file, const char *object, const char *name, int64_t value);
void hdf5_set_number(Hdf5File *file, const char *object, const char *name, double value);

Hdf5File hdf5_open(const char *path);
// Files in memory. A new one grows in `image`, which starts zeroed and is whole once it is closed.
Hdf5File hdf5_create_image(Bytes *image);
Hdf5File hdf5_open_image(Bytes *image);
void hdf5_close(Hdf5File *file);

// Arrays with checksums are written and read in slabs, one array at a time. A new one gets its
// groups too. One that is opened must have this layout.
void hdf5_create_checksummed(Hdf5File *file, const char *array, const ArrayLayout *layout);
void hdf5_open_checksummed(Hdf5File *file, const char *array, const ArrayLayout *layout);
void hdf5_write_slab(Hdf5File *file, Element element, const ArraySlab *slab, const void *values);
void hdf5_read_slab(Hdf5File *file, Element element, const ArraySlab *slab, void *values);

void hdf5_read_attribute(Hdf5File *file, const char *object, const char *name, Element element,
                         void *value);
// These give 0 after a failure.
bool hdf5_has(Hdf5File *file, const char *object);
int64_t hdf5_integer(Hdf5File *file, const char *object, const char *name);
// These read a whole array into the pool, and give its number of elements.
void *hdf5_read_array(Hdf5File *file, const char *array, Element element, Pool *pool,
                      size_t *count);
void *hdf5_read_structs(Hdf5File *file, const char *array, StructType *type, Pool *pool,
                        size_t *count);
// Where the bytes of an array that is stored in one piece lie in the file.
size_t hdf5_array_offset(Hdf5File *file, const char *array, size_t *bytes);
