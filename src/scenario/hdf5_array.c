// One dataset of an HDF5 file as a NumberArray.
#include <hdf5.h>

#include "scenario/hdf5_lock.h"
#include "scenario/number_array.h"

enum { MOST_LISTED = 8 };

typedef struct {
    Complaint *complaint;
    int count;
} NameListing;

static herr_t list_dataset(hid_t file, const char *name, const H5L_info_t *link, void *context) {
    NameListing *listing = context;
    const hid_t dataset = link->type == H5L_TYPE_HARD ? H5Dopen2(file, name, H5P_DEFAULT) : -1;
    if (dataset >= 0) {
        complain(listing->complaint, "%s'%s'",
                 listing->count++ ? ", " : "; set 'dataset' to one of ", phrase_excerpt(name).text);
        H5Dclose(dataset);
    }
    return listing->count >= MOST_LISTED;
}

// The type in which it is read, or a negative number. h5py stores booleans as an enum.
static hid_t choose_type(hid_t dataset, NumberArray *array) {
    const hid_t stored = H5Dget_type(dataset);
    const H5T_class_t class = H5Tget_class(stored);
    const size_t width = H5Tget_size(stored);
    H5Tclose(stored);
    if (class == H5T_FLOAT) {
        *array = (NumberArray){.kind = NUMBER_REAL, .width = width > 4 ? 8 : 4};
        return width > 4 ? H5T_IEEE_F64LE : H5T_IEEE_F32LE;
    }
    *array = (NumberArray){.kind = NUMBER_SIGNED, .width = width > 1 ? 4 : 2};
    return class != H5T_INTEGER && class != H5T_ENUM ? -1
           : width > 1                               ? H5T_STD_I32LE
                                                     : H5T_STD_I16LE;
}

static bool read_dataset(hid_t dataset, Pool *pool, NumberArray *array, Complaint *complaint) {
    const hid_t type = choose_type(dataset, array), space = H5Dget_space(dataset);
    hsize_t dimensions[H5S_MAX_RANK] = {0};
    const int rank = H5Sget_simple_extent_dims(space, dimensions, NULL);
    H5Sclose(space);
    if (type < 0) {
        return complain(complaint, "the dataset must hold whole or real numbers");
    }
    const uint64_t lengths[] = {dimensions[AXIS_X], dimensions[AXIS_Y], dimensions[AXIS_Z]};
    if (!number_array_shape(array, lengths, rank, complaint)) {
        return false;
    }
    char *bytes = pool_allocate(pool, (size_t)number_array_size(array), array->width);
    array->bytes = bytes;
    if (!bytes) {
        return complain(complaint, "there is not enough memory for the array");
    }
    return H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, bytes) >= 0 ||
           complain(complaint, "the dataset is damaged, or compressed by other means than gzip");
}

static bool read_file(hid_t file, const char *name, Pool *pool, NumberArray *array,
                      Complaint *complaint) {
    const hid_t dataset = H5Dopen2(file, name, H5P_DEFAULT);
    if (dataset < 0) {
        complain(complaint, "the file has no dataset '%s'", phrase_excerpt(name).text);
        H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, list_dataset, &(NameListing){complaint, 0});
        return false;
    }
    const bool sound = read_dataset(dataset, pool, array, complaint);
    H5Dclose(dataset);
    return sound;
}

bool hdf5_load_numbers(const char *path, const char *dataset, Pool *pool, NumberArray *array,
                       Complaint *complaint) {
    hdf5_lock();
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_file_locking(access, false, true);
    const hid_t file = H5Fopen(path, H5F_ACC_RDONLY, access);
    H5Pclose(access);
    bool sound = false;
    if (file >= 0) {
        sound = read_file(file, dataset ? dataset : "data", pool, array, complaint);
        H5Fclose(file);
    } else {
        complain(complaint, H5Fis_hdf5(path) > 0
                                ? "the HDF5 file is cut short or damaged; copy it again"
                                : "the file is neither .npy nor HDF5; write it with numpy.save");
    }
    hdf5_unlock();
    return sound;
}
