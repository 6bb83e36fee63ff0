// How much a scenario may ask for. The reference page lists these.
#pragma once

enum {
    LIMIT_FILE_BYTES = 64 << 20, // a scenario, a table or an image
    LIMIT_LINES = 2000000,
    LIMIT_SECTIONS = 200000,
    LIMIT_SECTION_KEYS = 200,
    LIMIT_PARAMETERS = 10000,
    LIMIT_REFINES = 10000,
    LIMIT_SOURCES = 10000,
    LIMIT_MONITORS = 1000,
    LIMIT_PORTS = 64,
    LIMIT_MODES = 50,          // that the vector solver finds on one plane
    LIMIT_MODE_CELLS = 500000, // of that plane
    LIMIT_NAME_BYTES = 100,
    LIMIT_OPERANDS = 100, // numbers and names in one expression
    LIMIT_VERTICES = 1000000,
    LIMIT_COPIES = 4000000,        // of all shapes together
    LIMIT_ALL_VERTICES = 10000000, // of all polygons and their copies
    LIMIT_WIRE_SEGMENTS = 10000,   // of all wires and their copies
    LIMIT_TABLE_ROWS = 1000000,
    LIMIT_ALL_TABLE_ROWS = 10000000,
    LIMIT_PIXELS = 100000000, // of all images together
    LIMIT_LAYOUT_BYTES = 1 << 30,
    LIMIT_LAYOUT_LEVELS = 200,      // of cells within cells
    LIMIT_LAYOUT_VISITS = 20000000, // references and polygons that one layout has near the domain
    LIMIT_MODEL_BYTES = 2000 << 20, // a mesh or voxels
    LIMIT_TRIANGLES = 10000000,     // of all meshes together
    LIMIT_VOXELS = 500000000,       // of one array
    LIMIT_DESIGN_PIXELS = 4000000,  // of one design
    LIMIT_FILTER_MILLIONS = 4000,   // its pixels times those under its filter
    LIMIT_GRADIENT_FREQUENCIES = 500,
    LIMIT_FREQUENCIES = 100000,
    LIMIT_BLOCH_WAVES = 2000, // that one run steps together
    LIMIT_FRAMES = 100000,
    LIMIT_RUNS = 10000,   // of a sweep
    LIMIT_MISTAKES = 100, // reading stops after this many
};
