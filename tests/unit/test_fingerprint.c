// Each key of the table changes the fingerprints that its row says, and no others.
#include <hdf5.h>
#include <png.h>
#include <unistd.h>

#include "scenario/fingerprint.h"
#include "scenario/keys.h"
#include "scenario/names.h"
#include "unit/gds_writer.h"
#include "unit/reading.h"

// A section that is whole, with '@' for what 3-D adds. Each type of the table needs one.
typedef struct {
    SectionKind kind;
    const char *type, *keys;
} Sample;

#define RECTANGLE "from = 0.3, 0, 0 um\nto = 0.3, 1, 1 um\n"
#define GAP "from = 0.1, 0.1@ um\nto = 0.9, 0.9@ um\naxis = x\n"
#define PORT(name) "[port " name "]\ntype = mode\n" RECTANGLE "direction = +x\n"

static const Sample SAMPLES[] = {
    {SECTION_DOMAIN, NULL, ""},
    {SECTION_DOMAIN, NULL, "boundary = periodic"},
    {SECTION_RUN, NULL, ""},
    {SECTION_MATERIAL, NULL, "mu = 1.5"},
    {SECTION_MATERIAL, NULL, "index = 2\nextinction = 1\nat = 1 um"},
    {SECTION_MATERIAL, NULL, "loss_tangent = 0.1\nat = 1 um"},
    {SECTION_MATERIAL, NULL, "file = a.nk\nunit = nm"},
    {SECTION_SHAPE, "rectangle", "material = pec\nsize = 1, 1@ um"},
    {SECTION_SHAPE, "rectangle", "material = pec\nsize = 1, 1 um"},
    {SECTION_SHAPE, "circle", "material = pec\nradius = 1 um"},
    {SECTION_SHAPE, "ellipse", "material = pec\nsize = 1, 2 um"},
    {SECTION_SHAPE, "ring", "material = pec\ninner_radius = 0.1 um\nouter_radius = 1 um"},
    {SECTION_SHAPE, "polygon", "material = pec\nfile = a.csv\nunit = um"},
    {SECTION_SHAPE, "image", "material = pec\nfile = a.png\nsize = 1, 1 um"},
    {SECTION_SHAPE, "layout", "material = pec\nfile = a.gds\nlayer = 1\ncell = a"},
    {SECTION_SHAPE, "mesh", "material = pec\nfile = a.obj\nunit = um"},
    {SECTION_SHAPE, "voxels", "file = a.h5\nsize = 1, 1@ um\nmaterials = pec"},
    {SECTION_SHAPE, "design", "size = 3, 0.1@ um\npixel = 0.1 um\nmaterials = air, silica"},
    {SECTION_SHAPE, "design", "size = 3, 3@ um\nfile = a.npy\nmaterials = air, silica"},
    {SECTION_SHAPE, "sphere", "material = pec\nradius = 1 um"},
    {SECTION_SHAPE, "layer", "material = pec\nfrom = 0"},
    {SECTION_SHAPE, "wire", "radius = 1 nm\npoints = 0, 0, 0, 0, 1@ um"},
    {SECTION_SHAPE, "lumped", GAP "resistance = 1 ohm\ninductance = 1 nH\ncircuit = series"},
    {SECTION_PORT, "lumped", GAP "[ports]\nband = 1, 2 um"},
    {SECTION_REFINE, NULL,
     "cell = 0.1 um\nsize = 1, 1@ um\n"
     "[shape a]\ntype = box\nmaterial = pec\nsize = 1, 1@ um\n"
     "[shape b]\ntype = box\nmaterial = pec\nsize = 1, 2@ um"},
    {SECTION_SOURCE, "point", "frequency = 1 um\nposition = 0, 0@ um"},
    {SECTION_SOURCE, "line", "frequency = 1 um\nfrom = 0, 0@ um\nto = 1, 1@ um"},
    {SECTION_SOURCE, "plane", "frequency = 1 um"},
    {SECTION_SOURCE, "beam", "frequency = 1 um\nposition = 0, 0@ um\nwaist = 1 um"},
    {SECTION_SOURCE, "mode", "frequency = 1 um\nfrom = 0.3, 0 um\nto = 0.3, 1 um\ndirection = +x"},
    {SECTION_SOURCE, "mode", "frequency = 1 um\n" RECTANGLE "direction = +x"},
    {SECTION_PORT, "mode",
     "from = 0.3, 0 um\nto = 0.3, 1 um\ndirection = +x\n[ports]\nband = 1, 2 um"},
    {SECTION_PORT, "mode", RECTANGLE "direction = +x\n[ports]\nband = 1, 2 um"},
    {SECTION_PORTS, NULL, "band = 1, 2 um\n" PORT("a") PORT("b")},
    {SECTION_MONITOR, "modes", "from = 0.3, 0 um\nto = 0.3, 1 um\nband = 1, 2 um"},
    {SECTION_MONITOR, "modes", RECTANGLE "band = 1, 2 um"},
    {SECTION_MONITOR, "port", RECTANGLE "direction = +x"},
    {SECTION_MONITOR, "probe", "position = 0, 0@ um"},
    {SECTION_MONITOR, "field", ""},
    {SECTION_MONITOR, "flux", "from = 0.3, 0 um\nto = 0.3, 1 um"},
    {SECTION_MONITOR, "flux", "size = 1, 1@ um"},
    {SECTION_MONITOR, "transmission", ""},
    {SECTION_MONITOR, "scattering", ""},
    {SECTION_MONITOR, "farfield", "[source s]\ntype = plane\nfrequency = 1 um"},
    {SECTION_MONITOR, "port", "from = 0.3, 0 um\nto = 0.3, 1 um\ndirection = +x"},
    {SECTION_MONITOR, "resonance", "position = 0, 0@ um\nprofiles = on"},
    {SECTION_MONITOR, "diffraction", ""},
    {SECTION_MONITOR, "bands", "path = G, X\nband = 1, 2 um"},
    {SECTION_MONITOR, "emission",
     "[source s]\ntype = point\nfrequency = 1 um\nposition = 0, 0@ um"},
    {SECTION_VIEW, NULL, ""},
    {SECTION_OUTPUT, NULL, ""},
};

// Values that differ. Every key must take both of some pair, or two of its words.
static const char *const PAIRS[][2] = {
    {"0.3", "0.4"},
    {"1", "2"},
    {"2", "3"},
    {"1.1", "1.2"},
    {"3 ps", "4 ps"},
    {"3 S/m", "4 S/m"},
    {"3 ohm", "4 ohm"},
    {"3 nH", "4 nH"},
    {"3 pF", "4 pF"},
    {"3, 4 ps", "3, 5 ps"},
    {"2, 3, 4 THz", "2, 3, 5 THz"},
    {"0.3 um", "0.4 um"},
    {"0.3, 0.4 um", "0.3, 0.5 um"},
    {"0.3, 0.4 um", "0.2, 0.4 um"},
    {"0.3, 0.4, 0.5 um", "0.3, 0.4, 0.6 um"},
    {"20, 30", "20, 40"},
    {"20, 30", "25, 30"},
    {"2, 3, 4", "2, 3, 5"},
    {"0, 0, 1, 0, 0, 1 um", "0, 0, 1, 0, 0, 2 um"},
    {"0, 0, 0, 0, 0, 1 um", "0, 0, 0, 0, 0, 2 um"},
    {"vacuum", "pec"},
    {"a", "b"},
    {"G, X", "G, M"},
    {"a.csv", "b.csv"},
    {"a.nk", "b.nk"},
    {"nm", "eV"},
    {"air, air, silica", "air, air, bk7"},
    {"a.png", "b.png"},
    {"a.gds", "b.gds"},
    {"a.obj", "b.obj"},
    {"a.h5", "b.h5"},
    {"a.npy", "b.npy"},
    {"air, silica", "air, bk7"},
    {"60", "70"},
    {"a.mp4", "b.mp4"},
};
// For a key that another one needs: in 2-D and in 3-D by turns.
static const char *const COMPANIONS[] = {"7, 8", "7, 8, 9", "7, 8 um", "7, 8, 9 um"};

static void write_text(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    fputs(text, file);
    fclose(file);
}

static void write_pixel(const char *path, uint8_t grey) {
    png_image image = {.version = PNG_IMAGE_VERSION, .width = 1, .height = 1};
    assert_true(png_image_write_to_file(&image, path, 0, &grey, 0, NULL));
}

// Cells a and b, each with its own rectangle on layers 1 and 2.
static void write_layout(const char *path, int32_t width) {
    FILE *file = gds_begin(fopen(path, "wb"));
    for (int cell = 0; cell < 2; cell++) {
        gds_begin_cell(file, cell ? "b" : "a");
        gds_rectangle(file, 1, 0, 0, width, 100 + cell);
        gds_rectangle(file, 2, 0, 0, width, 200 + cell);
        gds_end_cell(file);
    }
    gds_end(file);
}

// Two voxels in each of the datasets `data`, `a` and `b`.
static void write_voxels(const char *path, int second) {
    const hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    const hid_t space = H5Screate_simple(2, (const hsize_t[]){2, 1}, NULL);
    static const char *const NAMES[] = {"data", "a", "b"};
    for (size_t k = 0; k < COUNT_OF(NAMES); k++) {
        const int voxels[] = {k == 2 ? -1 : 0, k == 0 ? second : 0};
        const hid_t dataset = H5Dcreate2(file, NAMES[k], H5T_NATIVE_INT, space, H5P_DEFAULT,
                                         H5P_DEFAULT, H5P_DEFAULT);
        H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, voxels);
        H5Dclose(dataset);
    }
    H5Sclose(space);
    H5Fclose(file);
}

// One row of 50 pixels, since a square pattern takes long to draw.
static void write_density(const char *path, int density) {
    static const char header[] = "{'descr': '|u1', 'fortran_order': False, 'shape': (50, 1)}\n";
    FILE *file = fopen(path, "wb");
    fprintf(file, "\x93NUMPY%c%c%c%c%s", 1, 0, (int)sizeof header - 1, 0, header);
    for (int k = 0; k < 50; k++) {
        fputc(density, file);
    }
    fclose(file);
}

#define TETRAHEDRON "v 1 0 0\nv 0 1 0\nv 0 0 0\nf 1 2 3\nf 1 3 4\nf 1 4 2\nf 2 4 3\n"

static char folder[] = "/tmp/fdtd-fingerprint-XXXXXX";
static const char *const FILES[] = {"a.csv", "b.csv", "a.nk",  "b.nk", "a.png", "b.png", "a.gds",
                                    "b.gds", "a.obj", "b.obj", "a.h5", "b.h5",  "a.npy", "b.npy"};

static int make_files(void **state) {
    (void)state;
    assert_true(mkdtemp(folder) && chdir(folder) == 0);
    write_text("a.csv", "0,0\n1,2\n2,1\n");
    write_text("b.csv", "0,0\n1,3\n2,1\n");
    write_text("a.nk", "400,1.5,0\n500,1.4,0\n");
    write_text("b.nk", "400,1.5,0\n500,1.4,0.1\n");
    write_pixel("a.png", 0);
    write_pixel("b.png", 100);
    write_text("a.obj", "v 0 0 1\n" TETRAHEDRON);
    write_text("b.obj", "v 0 0 2\n" TETRAHEDRON);
    write_voxels("a.h5", 0);
    write_voxels("b.h5", -1);
    write_density("a.npy", 0);
    write_density("b.npy", 1);
    write_layout("a.gds", 100);
    write_layout("b.gds", 200);
    return 0;
}

static int remove_files(void **state) {
    (void)state;
    EACH(file, FILES) {
        unlink(*file);
    }
    return rmdir(folder);
}

typedef struct {
    uint64_t of[AFFECTS_NOTHING];
    bool is_valid;
} Fingerprints;

static Fingerprints fingerprints_of(const char *text, Overrides overrides) {
    Report report = {0};
    Scenario *scenario = NULL;
    Fingerprints found = {0};
    if (scenario_parse("test.ini", text, overrides, &scenario, &report) == STATUS_OK) {
        found =
            (Fingerprints){{scenario_geometry_fingerprint(scenario), scenario_fingerprint(scenario),
                            scenario_results_fingerprint(scenario)},
                           true};
    }
    scenario_free(scenario);
    report_free(&report);
    return found;
}

// The sample in a scene, with one key set.
static Fingerprints sample_with(const Sample *sample, bool is_3d, const Key *key, const char *value,
                                const char *companion) {
    const SectionRules *rules = section_rules(sample->kind);
    const bool is_flat = is_3d && sample->kind == SECTION_SHAPE && !strchr(sample->keys, '@') &&
                         !name_is_listed(sample->type, "sphere layer mesh");
    const bool is_periodic = sample->type && strcmp(sample->type, "bands") == 0;
    char text[512], settings[2][128];
    char *end = text + sprintf(text, "[domain]\nsize = 4, 3%s um\n%s", is_3d ? ", 2" : "",
                               sample->kind == SECTION_MATERIAL ? "background = x\n"
                               : is_periodic                    ? "boundary = periodic\n"
                                                                : "");
    if (sample->kind != SECTION_DOMAIN) {
        end += sprintf(end, "[%s%s]\n", rules->name, rules->most > 1 ? " x" : "");
    }
    end += sample->type ? sprintf(end, "type = %s\n", sample->type) : 0;
    end = stpcpy(end, is_flat ? "height = 1 um\n" : "");
    for (const char *letter = sample->keys; *letter; letter++) {
        end = stpcpy(end, *letter != '@' ? (char[]){*letter, 0} : is_3d ? ", 0.7" : "");
    }
    for (int k = 0; k < 1 + (key->needs != NULL); k++) {
        snprintf(settings[k], sizeof settings[k], "%s%s.%s=%s", rules->name,
                 rules->most > 1 ? ".x" : "", k ? key->needs : key->name, k ? companion : value);
    }
    return fingerprints_of(
        text, (Overrides){(const char *[]){settings[0], settings[1]}, key->needs ? 2 : 1});
}

// The number of scenes that took both values.
static int compare(const Sample *sample, const Key *key, const char *first, const char *second) {
    const KeyEffect effect = section_rules(sample->kind)->effect ? AFFECTS_NOTHING : key->effect;
    int compared = 0;
    for (size_t k = 0; k < (key->needs ? COUNT_OF(COMPANIONS) : 2); k++) {
        const Fingerprints a = sample_with(sample, k % 2, key, first, COMPANIONS[k]);
        const Fingerprints b = sample_with(sample, k % 2, key, second, COMPANIONS[k]);
        for (KeyEffect level = 0; level < AFFECTS_NOTHING && a.is_valid && b.is_valid; level++) {
            if ((a.of[level] != b.of[level]) != (level >= effect)) {
                fail_msg("%s = %s or %s: wrong fingerprint %d", key->name, first, second, level);
            }
        }
        compared += a.is_valid && b.is_valid;
    }
    return compared;
}

static int compare_values(const Sample *sample, const Key *key) {
    int compared = 0;
    EACH(pair, PAIRS) {
        compared += compare(sample, key, (*pair)[0], (*pair)[1]);
    }
    for (const char *const *word = key->words; word && word[0]; word++) {
        for (const char *const *other = word + 1; *other; other++) {
            compared += compare(sample, key, *word, *other);
        }
    }
    return compared;
}

static void check_key(SectionKind kind, const char *type, const Key *key) {
    int compared = 0;
    EACH(sample, SAMPLES) {
        if (sample->kind == kind && (!type || strcmp(sample->type, type) == 0)) {
            compared += compare_values(sample, key);
        }
    }
    if (compared == 0 && strcmp(key->name, "type") != 0) { // few types can stand for another
        fail_msg("add a sample or a pair of values for '%s' in [%s], type %s", key->name,
                 section_rules(kind)->name, type ? type : "none");
    }
}

static void every_key_changes_the_fingerprints_that_its_row_says(void **state) {
    (void)state;
    for (SectionKind kind = SECTION_DOMAIN; kind < SECTION_KIND_COUNT; kind++) {
        const SectionRules *rules = section_rules(kind);
        const Key *types = key_find(kind, "type", NULL);
        for (size_t k = 0; k < rules->key_count && kind != SECTION_SWEEP; k++) {
            for (size_t t = 0; types ? types->words[t] != NULL : t == 0; t++) {
                const char *type = types ? types->words[t] : NULL;
                if (key_applies(&rules->keys[k], type)) {
                    check_key(kind, type, &rules->keys[k]);
                }
            }
        }
    }
}

static const char SCENE[] =
    SMALL_DOMAIN "[material glass]\nindex = 1.5\n"
                 "[shape bar]\ntype = box\nsize = 1, 2 um\nmaterial = glass\n"
                 "[source s]\ntype = plane\nband = 1, 2 um\n"
                 "[source t]\ntype = point\nposition = 0, 0\nfile = a.csv\n"
                 "[monitor m]\ntype = flux\nfrom = 0, 0\nto = 0, 1 um\n";

static uint64_t scene_with(Overrides overrides) {
    const Fingerprints found = fingerprints_of(SCENE, overrides);
    assert_true(found.is_valid);
    return found.of[AFFECTS_RESULTS];
}

static void the_same_scene_in_other_words_has_the_same_fingerprint(void **state) {
    (void)state;
    static const char *const settings[] = {"domain.size=4000 nm, 0.003 mm",
                                           "domain.center=0, 0",
                                           "domain.boundary_x=pml",
                                           "domain.background=air",
                                           "domain.smoothing=yes",
                                           "run.courant=0.99",
                                           "run.time=auto",
                                           "run.release=2",
                                           "material.glass.epsilon=2.25",
                                           "material.glass.mu=1",
                                           "material.glass.source=a book",
                                           "shape.bar.type=rectangle",
                                           "shape.bar.angle=0 deg",
                                           "source.s.band=2, 1 um",
                                           "source.s.waveform=gaussian",
                                           "source.s.direction=+x",
                                           "source.t.component=ez",
                                           "source.t.file=./a.csv",
                                           "monitor.m.direction=+x"};
    EACH(setting, settings) {
        if (scene_with(SET(*setting)) != scene_with(NO_OVERRIDES)) {
            fail_msg("%s changes the fingerprint", *setting);
        }
    }
    assert_int_equal(scene_with(SET("shape.bar.from=-0.5, -1 um", "shape.bar.to=0.5, 1 um")),
                     scene_with(NO_OVERRIDES));
}

static void a_file_counts_by_its_contents(void **state) {
    (void)state;
    const uint64_t before = scene_with(SET("source.t.file=b.csv"));
    write_text("b.csv", "time (ms),value\n0,0\n1000,3\n2000,1\n");
    assert_int_equal(scene_with(SET("source.t.file=b.csv")), before);
    write_text("b.csv", "0,0\n1,4\n2,1\n");
    assert_int_not_equal(scene_with(SET("source.t.file=b.csv")), before);
}

// Stored checkpoints hold such values, so no new key or change of a default may move this one.
static void a_fingerprint_stays_as_it_was_stored(void **state) {
    (void)state;
    assert_int_equal(scene_with(SET("run.release=2")), 0x7e6e51ee02b7fc12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_key_changes_the_fingerprints_that_its_row_says),
        cmocka_unit_test(the_same_scene_in_other_words_has_the_same_fingerprint),
        cmocka_unit_test(a_file_counts_by_its_contents),
        cmocka_unit_test(a_fingerprint_stays_as_it_was_stored),
    };
    return cmocka_run_group_tests(tests, make_files, remove_files);
}
