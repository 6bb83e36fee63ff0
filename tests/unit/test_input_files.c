// Scenarios, tables and images as other programs save them.
#include <png.h>
#include <unistd.h>

#include "scenario/limits.h"
#include "unit/reading.h"

#define WAVEFORM SMALL_DOMAIN "[source s]\ntype = point\nposition = 0, 0\n"
#define POLYGON SMALL_DOMAIN "[shape s]\nmaterial = pec\ntype = polygon\n"
#define IMAGE SMALL_DOMAIN "[shape s]\nmaterial = pec\ntype = image\nsize = 1, 1 m\n"

// Each test has one scratch file, which `text` names in its last section.
typedef struct {
    char path[32], text[400];
} Scratch;

static int create_scratch(void **state) {
    static Scratch scratch;
    scratch = (Scratch){.path = "/tmp/fdtd-input-XXXXXX"};
    *state = &scratch;
    return close(mkstemp(scratch.path));
}

static int remove_scratch(void **state) {
    return unlink(((Scratch *)*state)->path);
}

static void save(const Scratch *scratch, const char *content) {
    FILE *file = fopen(scratch->path, "wb");
    fputs(content, file);
    assert_int_equal(fclose(file), 0);
}

static const char *using_file(Scratch *scratch, const char *start) {
    snprintf(scratch->text, sizeof scratch->text, "%sfile = %s\n", start, scratch->path);
    return scratch->text;
}

static void assert_unloadable(const char *path, const char *cause) {
    Report report = {0};
    Scenario *scenario = NULL;
    assert_int_equal(scenario_load(path, NO_OVERRIDES, &scenario, &report), STATUS_BAD_INPUT);
    assert_contains(report.messages.items[0].text, cause);
    report_free(&report);
}

static void scenarios_load_in_common_encodings(void **state) {
    const Scratch *scratch = *state;
    static const char *const files[] = {"\xef\xbb\xbf[domain]\r\nsize = 4, 3 \xc2\xb5m",
                                        "[domain] ; \xe9\rsize = 4,\xa0 3 \xb5m\r"};
    EACH(content, files) {
        save(scratch, *content);
        Report report = {0};
        Scenario *scenario = NULL;
        assert_int_equal(scenario_load(scratch->path, NO_OVERRIDES, &scenario, &report), STATUS_OK);
        assert_close(scenario->domain.size[AXIS_X], 4e-6);
        scenario_free(scenario);
    }
    assert_int_equal(truncate(scratch->path, 100), 0);
    assert_unloadable(scratch->path, "save it as UTF-8");
    assert_int_equal(truncate(scratch->path, LIMIT_FILE_BYTES + 1), 0);
    assert_unloadable(scratch->path, "limit");
    assert_unloadable("tests", "directory");
    assert_unloadable("absent.ini", "No such file");
}

static void tables_load_in_common_layouts(void **state) {
    static const char *const tables[] = {
        "0,0\n1.5e-9,-2.5\n3e-9,1",
        "\xef\xbb\xbftime_s,value\r\n0,0\r\n\r\n1.5E-09, −2.5\r\n3e-9,+1\r\n,\r\n",
        "Pulse 7\nPoints;3\n\nTime (ns);Volts;\n0;0;\n1,5;-2,5;\n3;1;\n",
        "\"time_ns\",\"value\"\r\"0\",\"0\"\r\"1,5\",\"-2,5\"\r\"3\",\"1\"\r",
        "# t[ps] y\n  0    0\n  1500 -2.5\n# half way\n  3000  1\n",
        "Time\tAmplitude\nns\tV\n0\t0\n1.5\t-2.5\n3\t1\n",
        ",value,time_s\n0,0,0\n1,-2.5,1.5e-9\n2,1,3e-9\n",
        ",,\n,0,0\n,1.5e-9,-2.5\n,3e-9,1\n",
        "0,0\n0,0\n1.5e-9,-2.5\n1.50e-9,-2.5\n3e-9,1\n3e-9,1\n",
        "n,time,value\n-,ns,V\n0,0,0\n1,1.5,-2.5\n2,3,1\n",
        "% t (ns) I (A)\n0 0\n1.5 -2.5\n3 1\n",
        "% Time (ns)   Electric field (V/m)\n0 0\n1.5 -2.5\n3 1\n",
    };
    EACH(table, tables) {
        save(*state, *table);
        Scenario *scenario = accepted(using_file(*state, WAVEFORM), NO_OVERRIDES);
        const Waveform *waveform = &scenario->sources[0].waveform;
        assert_int_equal(waveform->kind, WAVEFORM_FILE);
        assert_int_equal(waveform->times.count, 3);
        assert_close(waveform->times.values[1], 1.5e-9);
        assert_close(waveform->values.values[1], -2.5);
        assert_int_equal(scenario->file_count, 2);
        assert_string_equal(scenario->files[1], ((Scratch *)*state)->path);
        scenario_free(scenario);
    }
}

static double second_time(void **state, const char *header) {
    char table[200];
    snprintf(table, sizeof table, "%s\n0,0\n1,1\n", header);
    save(*state, table);
    Scenario *scenario = accepted(using_file(*state, WAVEFORM), NO_OVERRIDES);
    const double time = scenario->sources[0].waveform.times.values[1];
    scenario_free(scenario);
    return time;
}

static void headers_give_units_in_many_ways(void **state) {
    static const char *const nanoseconds[] = {"time.ns,value",
                                              "time-ns,v",
                                              "timeNs,v",
                                              "t/ns,v",
                                              "Time (nS),v",
                                              "TIME_NS,V",
                                              "Zeit in ns,U",
                                              "Time (nanoseconds),v",
                                              "time [nsec],v",
                                              "time (ns) as measured,v",
                                              "time_2_ns,v",
                                              "time (1e-9 s),v",
                                              "t / 10^-9 s,v",
                                              "Time (×10⁻⁹ s),v",
                                              "t (0.001 µs),v",
                                              "time in units of 1000 ps,v",
                                              "time_ns,v\n-,-",
                                              "time_ns,v\n[-],[-]",
                                              "time,v\nns,",
                                              "time_ns,v\n# smoothed, then cut",
                                              "% t (ns) I (A)",
                                              "# time unit: ns\ntime,v",
                                              "#\"Time / ns\",\"i1\"\n#-----"};
    static const char *const seconds[] = {"TIME_S,V",
                                          "second,Volt",
                                          "Pulse of 2 ns",
                                          "# Ricker 2 ns, sampled",
                                          "time_min_value,v",
                                          "# Time (ns): 3\ntime,v",
                                          "# time step in ps\nt,v",
                                          "Run ns,a\ntime,v",
                                          "# time in ns\ntime (s),v"};
    EACH(header, nanoseconds) {
        if (fabs(second_time(state, *header) / 1e-9 - 1) > 1e-12) {
            fail_msg("'%s' is not read as nanoseconds", *header);
        }
    }
    EACH(header, seconds) {
        if (second_time(state, *header) != 1) {
            fail_msg("'%s' is not read as seconds", *header);
        }
    }
}

static void doubtful_tables_are_refused(void **state) {
    static const char *const cases[][2] = {
        {"t,value\n0,0\n1,NaN\n", "line 3: 'NaN'"},
        {"t,value\nn/a,0\n1,1\n2,1\n", "'n/a,0'"},
        {"0,0\n#DIV/0!,1\n2,1\n", "line 2"},
        {"0,0\n1,1\n1,2\n", "line 3: the time does not rise"},
        {"0,0\n2,1\n1,1\n", "sort the rows"},
        {"time (s) x 1e9,value\n0,0\n1,1\n", "multiply or divide"},
        {"time (E-9 s),value\n0,0\n1,1\n", "multiply or divide"},
        {"time_ns,value\nps,V\n0,0\n1,1\n", "another unit"},
        {"t (jiffy) I (A)\n0 0\n1 1\n", "cannot match"},
        {"0,0\n1,5,2,5\n", "decimal commas"},
        {"0,5,0,5\n1,5,2,5\n", "4 columns"},
        {"0;0\n1;1,234\n", "thousands"},
        {"0;0.5\n1;1,5\n", "one kind"},
        {"time (jiffy),value\n0,0\n1,1\n", "unit"},
        {"t (GHz),value\n0,0\n1,1\n", "duration"},
        {"0,0\n1,0\n", "silent"},
        {"time_s,value\n", "0 rows"},
    };
    EACH(faulty, cases) {
        save(*state, (*faulty)[0]);
        assert_one_error(using_file(*state, WAVEFORM), NO_OVERRIDES, ":6:", (*faulty)[1]);
    }
}

static void polygons_take_their_unit_from_key_or_header(void **state) {
    static const char *const cases[][2] = {
        {"0,0\n4,0\n4,2\n0,0\n", POLYGON "unit = mm\n"},
        {"x,y\n0,0\n2,0\n2,1\n", POLYGON "unit = 2 mm\n"},
        {"x (mm) y (cm)\n0 0\n4 0\n4 0.2\n", POLYGON},
        {"x,x-error,y\n0,9,0\n4,9,0\n4,9,2\n", POLYGON "unit = mm\n"},
        {"y_um;x_mm\n0;0\n0;4\n2000;4\n", POLYGON}};
    EACH(known, cases) {
        save(*state, (*known)[0]);
        Scenario *scenario = accepted(using_file(*state, (*known)[1]), NO_OVERRIDES);
        assert_int_equal(scenario->shapes[0].points.count, 6);
        assert_close(scenario->shapes[0].points.values[4], 4e-3);
        assert_close(scenario->shapes[0].points.values[5], 2e-3);
        scenario_free(scenario);
    }
    assert_one_error(using_file(*state, POLYGON "unit = m\n"), NO_OVERRIDES, ":6:", "agree");
    save(*state, cases[0][0]);
    assert_one_error(using_file(*state, POLYGON), NO_OVERRIDES, ":6:", "needs 'unit'");
}

enum { SIDE = 9 };

typedef struct {
    int color_type, depth, interlace;
    bool clear_black; // a tRNS chunk makes black, or the first palette entry, transparent
} PngFormat;

// Greys and opacities are thirds of 255, which every depth but 1 holds exactly.
static int grey_at(PngFormat format, int x, int y) {
    return format.depth == 1 ? 255 * ((x + 2 * y) % 3 == 0) : 85 * ((x + 2 * y) % 4);
}

static int opacity_at(PngFormat format, int x, int y) {
    if (format.color_type & PNG_COLOR_MASK_ALPHA) {
        return 85 * (y % 4);
    }
    return format.clear_black && grey_at(format, x, y) == 0 ? 0 : 255;
}

static void fill_row(png_byte *row, PngFormat format, int channels, int y) {
    const bool has_alpha = format.color_type & PNG_COLOR_MASK_ALPHA;
    for (int x = 0; x < SIDE; x++) {
        for (int channel = 0; channel < channels; channel++) {
            const int level = has_alpha && channel == channels - 1 ? opacity_at(format, x, y)
                                                                   : grey_at(format, x, y);
            const int bytes = format.depth == 16 ? 2 : 1;
            memset(row, format.depth < 8 ? level >> (8 - format.depth) : level, bytes);
            row += bytes;
        }
    }
}

static void save_png(const Scratch *scratch, PngFormat format) {
    FILE *file = fopen(scratch->path, "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, SIDE, SIDE, format.depth, format.color_type, format.interlace, 0, 0);
    if (format.color_type == PNG_COLOR_TYPE_PALETTE) {
        png_color palette[256];
        for (int k = 0; k < 1 << format.depth; k++) {
            memset(&palette[k], 255 * k / ((1 << format.depth) - 1), sizeof *palette);
        }
        png_set_PLTE(png, info, palette, 1 << format.depth);
    }
    if (format.clear_black) {
        png_set_tRNS(png, info, &(png_byte){0}, 1, &(png_color_16){0});
    }
    png_write_info(png, info);
    png_set_packing(png);
    const int rows = SIDE * png_set_interlace_handling(png);
    for (int k = 0; k < rows; k++) {
        png_byte row[8 * SIDE];
        fill_row(row, format, png_get_channels(png, info), k % SIDE);
        png_write_row(png, row);
    }
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    assert_int_equal(fclose(file), 0);
}

static void check_png(Scratch *scratch, PngFormat format) {
    save_png(scratch, format);
    Scenario *scenario = accepted(using_file(scratch, IMAGE), NO_OVERRIDES);
    const Bitmap *bitmap = &scenario->shapes[0].bitmap;
    assert_true(bitmap->width == SIDE && bitmap->height == SIDE);
    for (int k = 0; k < SIDE * SIDE; k++) {
        const int x = k % SIDE, y = k / SIDE;
        const int fill = (255 - grey_at(format, x, y)) * opacity_at(format, x, y) / 255;
        if (abs(bitmap->fill[k] - fill) > 1) {
            fail_msg("type %d, depth %d, interlace %d: pixel %d is %d, not %d", format.color_type,
                     format.depth, format.interlace, k, bitmap->fill[k], fill);
        }
    }
    scenario_free(scenario);
}

static void images_load_in_every_color_type_and_depth(void **state) {
    static const struct {
        int color_type, least_depth, most_depth;
    } types[] = {{PNG_COLOR_TYPE_GRAY, 1, 16},
                 {PNG_COLOR_TYPE_PALETTE, 1, 8},
                 {PNG_COLOR_TYPE_RGB, 8, 16},
                 {PNG_COLOR_TYPE_GRAY_ALPHA, 8, 16},
                 {PNG_COLOR_TYPE_RGBA, 8, 16}};
    EACH(type, types) {
        const int variants = type->color_type & PNG_COLOR_MASK_ALPHA ? 2 : 4;
        for (int depth = type->least_depth; depth <= type->most_depth; depth *= 2) {
            for (int variant = 0; variant < variants; variant++) {
                check_png(*state, (PngFormat){type->color_type, depth, variant % 2, variant / 2});
            }
        }
    }
}

static void damaged_images_are_refused(void **state) {
    save_png(*state, (PngFormat){PNG_COLOR_TYPE_RGB, 8, 0, false});
    assert_int_equal(truncate(((Scratch *)*state)->path, 50), 0);
    assert_one_error(using_file(*state, IMAGE), NO_OVERRIDES, ":7:", "cannot read the image");
    save(*state, "GIF89a, and no PNG");
    assert_one_error(using_file(*state, IMAGE), NO_OVERRIDES, ":7:", "save it as a PNG");
}

#define WITH_SCRATCH(test) cmocka_unit_test_setup_teardown(test, create_scratch, remove_scratch)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_SCRATCH(scenarios_load_in_common_encodings),
        WITH_SCRATCH(tables_load_in_common_layouts),
        WITH_SCRATCH(headers_give_units_in_many_ways),
        WITH_SCRATCH(doubtful_tables_are_refused),
        WITH_SCRATCH(polygons_take_their_unit_from_key_or_header),
        WITH_SCRATCH(images_load_in_every_color_type_and_depth),
        WITH_SCRATCH(damaged_images_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
