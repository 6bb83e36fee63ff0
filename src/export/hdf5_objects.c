// The groups, arrays and attributes within an HDF5 file.
#include "export/hdf5_internal.h"

enum { CONVERSION_BYTES = 4 << 10 };

void hdf5_add_group(Hdf5File *file, const char *group) {
    if (!file->error) {
        H5Gclose(
            hdf5_checked(file, H5Gcreate2(file->id, group, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)));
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
    hdf5_checked(file, H5Dwrite(created, type->id, H5S_ALL, H5S_ALL, transfer_into(NULL), items));
    H5Dclose(created);
    H5Sclose(space);
    H5Tclose(packed);
}

static void *read_whole(Hdf5File *file, const char *array, hid_t type, Pool *pool, size_t *count) {
    const hid_t opened = H5Dopen2(file->id, array, H5P_DEFAULT), space = H5Dget_space(opened);
    const hssize_t stored = hdf5_checked(file, H5Sget_simple_extent_npoints(space));
    void *items = file->error ? NULL : pool_allocate(pool, (size_t)stored, H5Tget_size(type));
    hdf5_checked(file,
                 items ? H5Dread(opened, type, H5S_ALL, H5S_ALL, transfer_into(pool), items) : -1);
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
    H5Dclose(hdf5_checked(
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
    hdf5_checked(file, H5Sselect_hyperslab(in_file, H5S_SELECT_SET, first, NULL, extents, NULL));
    hdf5_checked(file, read ? H5Dread(array, type, in_memory, in_file, H5P_DEFAULT, read)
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
    hdf5_checked(file, H5Dclose(opened));
}

void hdf5_write_box(Hdf5File *file, const char *array, const ArraySlab *box, const void *values) {
    if (file->error) {
        return;
    }
    const hid_t opened = H5Dopen2(file->id, array, H5P_DEFAULT), type = H5Dget_type(opened);
    move_box(file, opened, type, SIZES(box->first), SIZES(box->extents), values, NULL);
    H5Tclose(type);
    hdf5_checked(file, H5Dclose(opened));
}

// Fletcher-32 alone passes a chunk that has been wiped to zeros, and takes 0xFFFF for 0. Deflate at
// level 0 compresses nothing, and adds zlib's header and Adler-32, which show both.
void hdf5_create_checksummed(Hdf5File *file, const char *array, const ArrayLayout *layout) {
    hdf5_close_array(file);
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
        hdf5_checked(file, H5Dcreate2(file->id, array, type, space, links, storage, H5P_DEFAULT));
    H5Sclose(space);
    H5Tclose(type);
    H5Pclose(storage);
    H5Pclose(links);
}

void hdf5_open_checksummed(Hdf5File *file, const char *array, const ArrayLayout *layout) {
    hdf5_close_array(file);
    file->array = H5Dopen2(file->id, array, H5P_DEFAULT);
    const hid_t found = H5Dget_space(file->array);
    const hid_t wanted = create_space(layout);
    hdf5_checked(file, H5Sextent_equal(found, wanted) > 0 ? 0 : -1);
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
    const hid_t opened = hdf5_checked(file, H5Dopen2(file->id, array, H5P_DEFAULT));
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
    hdf5_checked(file, H5Awrite(attribute, type, value));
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
    hdf5_checked(file,
                 H5Sget_simple_extent_npoints(space) == 1 ? H5Aread(attribute, type, value) : -1);
    H5Sclose(space);
    H5Tclose(type);
    H5Aclose(attribute);
}

int64_t hdf5_integer(Hdf5File *file, const char *object, const char *name) {
    int64_t value = 0;
    hdf5_read_attribute(file, object, name, ELEMENT_INT64, &value);
    return value;
}
