// Reads a fuzzer's input as a table of optical constants and as a YAML file.
#pragma once

#include <stddef.h>
#include <stdint.h>

void read_as_optical(const uint8_t *data, size_t size);
