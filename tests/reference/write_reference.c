// Prints docs/reference.md from the key table, the limits and the material library.
#include <stdio.h>
#include <string.h>

#include "scenario/reader.h"

static void write_names(const char *list, const char *joint) {
    for (size_t length = 0; *list; list += length + (list[length] == ' ')) {
        length = strcspn(list, " ");
        printf("`%.*s`%s", (int)length, list, list[length] ? joint : "");
    }
}

static void write_measure(const Measure *measure) {
    static const char *const nouns[DIMENSION_OTHER + 1] = {[DIMENSION_NONE] = "number",
                                                           [DIMENSION_LENGTH] = "length",
                                                           [DIMENSION_TIME] = "duration",
                                                           [DIMENSION_FREQUENCY] = "frequency",
                                                           [DIMENSION_ANGLE] = "angle",
                                                           [DIMENSION_CONDUCTIVITY] =
                                                               "conductivity",
                                                           [DIMENSION_RESISTANCE] = "resistance",
                                                           [DIMENSION_INDUCTANCE] = "inductance",
                                                           [DIMENSION_CAPACITANCE] = "capacitance",
                                                           [DIMENSION_OTHER] = "quantity"};
    printf("%s", measure->whole ? "integer" : nouns[measure->dimension]);
    if (measure->dimension == DIMENSION_NONE) {
        printf(" from %.7g to %.7g", measure->low, measure->high);
    } else if (measure->low >= 0) {
        printf(measure->low > 0 ? " > 0" : " ≥ 0");
    }
}

static void write_value(const Key *key) {
    static const char *const nouns[] = {[VALUE_UNIT] = "unit or length",
                                        [VALUE_MATERIAL] = "material",
                                        [VALUE_PATH] = "path",
                                        [VALUE_TEXT] = "text"};
    if (key->kind >= VALUE_UNIT) {
        printf("%s", nouns[key->kind]);
        return;
    }
    if (key->kind == VALUE_PLACE) {
        printf("axis, length");
        return;
    }
    if (key->most > 1 && !key->measures[1]) {
        printf(key->most > AXES_3D ? "list: "
               : key->most == AXES_3D
                   ? (key->least == 2 ? "two or three: " : "one, or one an axis: ")
               : key->least == 2 ? "two: "
                                 : "one or two: ");
    }
    for (size_t k = 0; k < KEY_MEASURES && key->measures[k]; k++) {
        printf("%s", k > 0 ? ", " : "");
        write_measure(key->measures[k]);
    }
    for (size_t k = 0; key->words && key->words[k]; k++) {
        printf("%s`%s`", k > 0 ? ", " : key->measures[0] ? ", or " : "", key->words[k]);
    }
}

static void write_key(const Key *key, bool has_types) {
    printf("| `%s` | ", key->name);
    if (has_types) {
        write_names(key->types ? key->types : "", " ");
        printf("%s | ", key->types ? "" : "all");
    }
    write_value(key);
    if (key->fallback) {
        printf(" | `%s` | %s.", key->fallback, key->help);
    } else {
        printf(" | %s | %s.", key->required ? "required" : "", key->help);
    }
    if (key->numbered) {
        printf(" Further ones are `%s2`, `%s3`, ...", key->name, key->name);
    }
    if (key->needs) {
        printf(" Needs `%s`.", key->needs);
    }
    if (key->instead_of && !key->serves_auto) {
        printf(" Instead of ");
        write_names(key->instead_of, ", ");
        printf(".");
    }
    printf(" |\n");
}

static void write_section(SectionKind kind) {
    const SectionRules *rules = section_rules(kind);
    const bool has_types = key_find(kind, "type", NULL) != NULL;
    printf("\n## `[%s%s]`\n\n%s\n", rules->name, rules->most > 1 ? " NAME" : "", rules->help);
    if (rules->key_count > 0) {
        printf("\n| key |%s value | default | meaning |\n|---|---|---|---|%s\n",
               has_types ? " types |" : "", has_types ? "---|" : "");
    }
    for (size_t k = 0; k < rules->key_count; k++) {
        write_key(&rules->keys[k], has_types);
    }
}

static void write_material(const Block *block) {
    const Entry *axes = block_find(block, "crystal");
    if (axes) {
        printf("| `%s` | | | | | `crystal = %s` |\n", block->name, axes->value);
        return;
    }
    const Entry *tangent = block_find(block, "loss_tangent");
    if (tangent) {
        printf("| `%s` | %s | | | | ε = %s and tan δ = %s at %s. %s |\n", block->name,
               block_find(block, "valid")->value, block_find(block, "epsilon")->value,
               tangent->value, block_find(block, "at")->value, block_find(block, "source")->value);
        return;
    }
    size_t poles = 0;
    for (size_t k = 0; k < block->entries.count; k++) {
        poles += key_find(SECTION_MATERIAL, block->entries.items[k].key, NULL)->numbered;
    }
    const Entry *loss_error = block_find(block, "loss_error");
    printf("| `%s` | %s | %zu | %s | %s | %s |\n", block->name, block_find(block, "valid")->value,
           poles, block_find(block, "error")->value, loss_error ? loss_error->value : "no loss",
           block_find(block, "source")->value);
}

static bool write_materials(void) {
    printf("\n## Built-in materials\n\n"
           "`vacuum` and `air` have a permittivity of 1, and `pec` is the perfect conductor. The\n"
           "others are fits, in [assets/materials.ini](../assets/materials.ini). The error is the\n"
           "largest |ε - ε₀| / |ε₀| over the band, where ε₀ is the source's complex permittivity.\n"
           "The loss's error is the largest |Im ε / Im ε₀ - 1|.\n\n"
           "| name | valid from, to | poles | error | loss's error | source |\n"
           "|---|---|---|---|---|---|\n");
    Document library = {0};
    Mistakes mistakes = {0};
    const bool readable = document_read(&library, "materials.ini", material_library(), &mistakes);
    for (size_t k = 0; k < library.blocks.count; k++) {
        write_material(&library.blocks.items[k]);
    }
    document_free(&library);
    return readable && mistakes.found.count == 0;
}

static void write_limits(void) {
    static const struct {
        const char *what;
        int most;
    } limits[] = {
        {"MiB in a scenario, a table or an image file", LIMIT_FILE_BYTES >> 20},
        {"lines in a scenario", LIMIT_LINES},
        {"sections", LIMIT_SECTIONS},
        {"sources", LIMIT_SOURCES},
        {"monitors", LIMIT_MONITORS},
        {"`[refine]` sections", LIMIT_REFINES},
        {"parameters", LIMIT_PARAMETERS},
        {"keys in any other section, poles included", LIMIT_SECTION_KEYS},
        {"bytes in a name", LIMIT_NAME_BYTES},
        {"numbers and names in one expression", LIMIT_OPERANDS},
        {"vertices of one polygon", LIMIT_VERTICES},
        {"vertices of all polygons and their copies", LIMIT_ALL_VERTICES},
        {"segments of all wires and their copies", LIMIT_WIRE_SEGMENTS},
        {"copies of all shapes", LIMIT_COPIES},
        {"rows in one table", LIMIT_TABLE_ROWS},
        {"rows in all tables", LIMIT_ALL_TABLE_ROWS},
        {"pixels in all images", LIMIT_PIXELS},
        {"bytes in a GDSII file", LIMIT_LAYOUT_BYTES},
        {"levels of cells in a layout", LIMIT_LAYOUT_LEVELS},
        {"references and polygons of a layout near the domain", LIMIT_LAYOUT_VISITS},
        {"MiB in a file of a mesh or of voxels", LIMIT_MODEL_BYTES >> 20},
        {"triangles of all meshes", LIMIT_TRIANGLES},
        {"voxels in one array", LIMIT_VOXELS},
        {"pixels of one design", LIMIT_DESIGN_PIXELS},
        {"millions of a design's pixels times those under its filter", LIMIT_FILTER_MILLIONS},
        {"frequencies of one gradient", LIMIT_GRADIENT_FREQUENCIES},
        {"frequencies of one monitor", LIMIT_FREQUENCIES},
        {"Bloch runs of a slanted wave or a band diagram", LIMIT_BLOCH_WAVES},
        {"frames", LIMIT_FRAMES},
        {"values of a sweep", LIMIT_RUNS},
    };
    printf("\n## Limits\n\n| what | at most |\n|---|---|\n");
    for (size_t k = 0; k < COUNT_OF(limits); k++) {
        printf("| %s | %d |\n", limits[k].what, limits[k].most);
    }
}

int main(void) {
    printf("# Scenario reference\n\n"
           "Every section and key, the built-in materials and the limits.\n"
           "[Writing a scenario](scenario.md) explains values and units. `make reference` writes\n"
           "this page from the program's own tables.\n");
    for (SectionKind kind = 0; kind < SECTION_KIND_COUNT; kind++) {
        write_section(kind);
    }
    const bool complete = write_materials();
    write_limits();
    return complete ? EXIT_SUCCESS : EXIT_FAILURE;
}
