// Fuzzes what the project itself does with meshes and voxels: all but Assimp's and HDF5's parsers.
#pragma once

#include <stddef.h>
#include <stdint.h>

void read_as_cad(const uint8_t *data, size_t size);
