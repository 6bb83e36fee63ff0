// What each section means, and what each mistake is told.
#include "core/constants.h"
#include "scenario/limits.h"
#include "unit/reading.h"

#define SHAPE "[shape s]\nmaterial = pec\n"
#define POINT "[source s]\ntype = point\nposition = 0, 0\n"
#define PROBE "type = probe\nposition = 0, 0\n"

static void a_bare_domain_gets_the_defaults(void **state) {
    (void)state;
    Scenario *scenario = accepted(SMALL_DOMAIN, NO_OVERRIDES);
    const Domain *domain = &scenario->domain;
    assert_string_equal(scenario->name, "test");
    assert_string_equal(scenario->materials[domain->background].section.name, "vacuum");
    assert_true(domain->cell[AXIS_X] == 0 && domain->resolution == 20 && domain->pml_cells == 16);
    assert_true(domain->smoothing && domain->boundary[AXIS_Y][SIDE_HIGH] == BOUNDARY_PML);
    assert_true(scenario->run.time == 0 && scenario->run.courant == 0.99);
    assert_true(scenario->run.decay == 1e-8 && !scenario->run.allow_coarse);
    assert_true(scenario->view.field == VIEW_EZ && scenario->view.size[AXIS_X] == 1280);
    assert_true(scenario->output.frames == -1 && scenario->output.fps == 30);
    scenario_free(scenario);
}

static void settings_are_read(void **state) {
    (void)state;
    Scenario *scenario =
        accepted(SMALL_DOMAIN "polarisation = TE\nboundary = pmc\nboundary_x = pec, absorber\n"
                              "[run]\ncheckpoint = 10 min\nallow_coarse = true\n"
                              "[view]\ncolormap = grey\nrotate = 90\nrange = 2 mA/m\n"
                              "[output]\ndirectory = a\\b\\\nvideo = \"/c;d.MP4\" ; a film\n"
                              "frame_every = 2 fs\nloop = on\nsnapshots = 1e2\n",
                 NO_OVERRIDES);
    const Domain *domain = &scenario->domain;
    assert_int_equal(domain->boundary[AXIS_X][SIDE_LOW], BOUNDARY_PEC);
    assert_int_equal(domain->boundary[AXIS_X][SIDE_HIGH], BOUNDARY_ABSORBER);
    assert_int_equal(domain->boundary[AXIS_Y][SIDE_HIGH], BOUNDARY_PMC);
    assert_int_equal(section_origin(&domain->section, "polarization").line, 3);
    assert_true(scenario->run.checkpoint == 600 && scenario->run.allow_coarse);
    assert_string_equal(view_field_name(scenario->view.field), "hz");
    assert_int_equal(scenario->view.colormap, COLORMAP_GRAY);
    assert_close(scenario->view.rotate, PI / 2);
    assert_close(scenario->view.range, 2e-3);
    assert_string_equal(scenario->output.directory, "folder/a/b/");
    assert_string_equal(scenario->output.video, "/c;d.MP4");
    assert_close(scenario->output.frame_every_time, 2e-15);
    assert_true(scenario->output.loop && scenario->output.snapshots == 100);
    scenario_free(scenario);
}

static void shapes_are_read(void **state) {
    (void)state;
    Scenario *scenario = accepted(
        "[shape Wall]\ntype = box\nfrom = 3, 1 m\nto = 1, 2 m\nmaterial = Gold\n"
        "[shape b]\ntype = ring\ninner_radius = 0\nouter_radius = 1 m\narc = 270, 90\n"
        "material = silica\nrepeat = 3, 1\npitch = 2 m, 0\n"
        "[shape c]\ntype = polygon\nmaterial = gold\npoints = 0,0, ; start\n\n 1,0,\n 1,1, 0,0 mm\n"
        "[material gold]\nindex = 3\n[material unused]\n" SMALL_DOMAIN,
        NO_OVERRIDES);
    const Shape *shapes = scenario->shapes;
    assert_string_equal(shapes[0].section.name, "Wall");
    assert_true(shapes[0].center[AXIS_X] == 2 && shapes[0].size[AXIS_X] == 2);
    assert_close(scenario->materials[shapes[0].material].epsilon, 9);
    assert_close(shapes[1].arc[1], 2.5 * PI);
    assert_true(shapes[1].repeat[AXIS_X] == 3 && shapes[1].pitch[AXIS_X] == 2);
    assert_int_equal(scenario->materials[shapes[1].material].section.origin.line, 11);
    assert_int_equal(shapes[2].points.count, 6);
    assert_close(shapes[2].points.values[5], 1e-3);
    assert_int_equal(scenario->material_count, 3);
    scenario_free(scenario);
}

static void sources_and_monitors_are_read(void **state) {
    (void)state;
    Scenario *scenario = accepted(
        SMALL_DOMAIN "center = 1, 2 m\n"
                     "[monitor a]\ntype = resonance\nposition = 0, 0\n"
                     "[monitor b]\ntype = flux\nfrom = 0, 1 m\nto = 2, 1 m\nwavelength = 1 m\n"
                     "[monitor c]\ntype = field\nsize = 1, 1 um\n" POINT
                     "component = hx\namplitude = 2 mV\nwaveform = gaussian\nfrequency = 4 GHz\n"
                     "[source b]\ntype = mode\nfrom = 0, 0\nto = 0, 1 um\ndirection = −x\n"
                     "band = 3, 1 GHz\namplitude = sqrt(4 W/m)\n",
        NO_OVERRIDES);
    const Source *sources = scenario->sources;
    const Monitor *monitors = scenario->monitors;
    assert_true(sources[0].waveform.band.low == 3e9 && sources[0].waveform.band.high == 5e9);
    assert_close(sources[0].amplitude, 2e-3);
    assert_true(sources[1].waveform.kind == WAVEFORM_GAUSSIAN && sources[1].amplitude == 2);
    assert_true(sources[1].waveform.band.low == 1e9 && sources[1].waveform.frequency == 2e9);
    assert_true(sources[1].direction.axis == AXIS_X && sources[1].direction.sign == -1);
    assert_int_equal(monitors[0].component, COMPONENT_HX);
    assert_true(monitors[1].direction.axis == AXIS_Y && monitors[1].direction.sign == 1);
    assert_close(monitors[1].frequencies.values[0], SPEED_OF_LIGHT);
    assert_close(monitors[2].center[AXIS_Y], 2);
    scenario_free(scenario);
}

// The text follows SMALL_DOMAIN.
static const struct {
    const char *text, *line, *cause;
} MISTAKES[] = {
    {"cel = 1 nm", ":3:", "did you mean 'cell'?"},
    {"cell 1 nm", ":3:", "key = value"},
    {"cell = 1/2 um", ":3:", "binds"},
    {"cell = 1 nm\nCELL = 2 nm", ":4:", "line 3"},
    {"cell = 1 nm\nresolution = 10", ":4:", "cannot stand beside 'cell'"},
    {"center = 1, 2, 3 um", ":3:", "the domain is 2-D"},
    {"center = 1,5 um, 2,5 um", ":3:", "decimals"},
    {"pml_cells = 2.5", ":3:", "whole number"},
    {"boundary = peridic", ":3:", "did you mean 'periodic'?"},
    {"boundary_x = periodic, pml", ":3:", "both sides"},
    {"background = silcon", ":3:", "did you mean 'silicon'?"},
    {"[domain]\nsize = 1, 1 m", ":3:", "already on line 1"},
    {"[params]\na = 1\nb = 1\nc = 1\nd = 1\n[params]\ne = a", ":8:", "merge"},
    {"[params]\nw = 1\nW = 2", ":5:", "ignore case"},
    {"[params]\n2w = 1", ":4:", "starts with a letter"},
    {"[sorce s]\ntype = point", ":3:", "did you mean 'source'?"},
    {"[sweep]\nvalues = 1, 2", ":3:", "needs 'parameter'"},
    {"[run\nsteps = 1", ":3:", "between [ and ]"},
    {"[run fast]", ":3:", "takes no name"},
    {"[run]\ntime = 10 mS", ":4:", "conductance"},
    {"[run]\ncourant = 1.1", ":4:", "limit of 1"},
    {"[material]", ":3:", "needs a name"},
    {"[material m]\nepsilon = -10", ":4:", "drude"},
    {"[material m]\nindex = 1.5 + 0.1i", ":4:", "values are real"},
    {"[material m]\nconductivity = 0.01", ":4:", "needs a unit"},
    {"[material m]\ndebye = 1, 1 ps\ndebye = 2, 1 ps", ":5:", "number further poles"},
    {SHAPE "radius = 1 m", ":3:", "needs 'type'"},
    {SHAPE "type = sphere\nradius = 1 m", ":5:", "for 3-D only"},
    {SHAPE "type = circle\nraduis = 1 m", ":6:", "did you mean 'radius'?"},
    {SHAPE "type = circle\nradius = 1 m\nsize = 1, 1 m", ":7:", "of no use"},
    {SHAPE "type = circle\nradius = 1 m\nangle = pi/2", ":7:", "(pi/2) rad"},
    {SHAPE "type = circle\nradius = 1 m\nrepeat = 2, 2", ":7:", "needs 'pitch'"},
    {SHAPE "type = circle\nradius = 1 m\nrepeat = 2, 2\npitch = 1 m, 0", ":8:", "coincide"},
    {SHAPE "type = circle\nradius = 1 m\nrepeat = 4e6, 4e6\npitch = 1, 1 m", ":7:", "limit"},
    {SHAPE "type = box", ":3:", "needs 'size' or 'from' and 'to'"},
    {SHAPE "type = box\nfrom = 0, 0\nto = 0, 0 m", ":7:", "may lack only one"},
    {SHAPE "type = ring\ninner_radius = 2 m\nouter_radius = 1 m", ":6:", "less than"},
    {SHAPE "type = polygon\npoints = 0, 0, 1, 0, 1, 1, 2 m", ":6:", "7 numbers"},
    {SHAPE "type = polygon\npoints = 0, 0, 1, 1, 2, 2 m", ":6:", "one line"},
    {SHAPE "type = image\nsize = 1, 1 m\nfile = absent.png", ":7:", "no file"},
    {POINT, ":3:", "needs 'frequency' or 'band' or 'file'"},
    {POINT "frequency = 1 GHz\nwavelength = 1 m", ":7:", "already set"},
    {POINT "frequency = 1 GHz\ncomponent = hz", ":7:", "polarization tm"},
    {POINT "frequency = 1 GHz\namplitude = 1 V/m", ":7:", "a current"},
    {POINT "frequency = 1 GHz\nwaveform = ricker\nphase = 90", ":8:", "180°"},
    {POINT "band = 1, 2 GHz\nwaveform = ricker", ":6:", "only a gaussian"},
    {POINT "frequency = 1 GHz\nwaveform = file", ":7:", "needs 'file'"},
    {"[monitor m]\ntype = flux\nfrom = 0, 0\nto = 1, 1 m", ":6:", "along x or y"},
    {"[monitor m]\ntype = port\nfrom = 0, 0\nto = 0, 1 m\ndirection = +y", ":7:", "cross"},
    {"[monitor m]\n" PROBE "frequencies = 1,5 GHz, 2,5 GHz", ":6:", "decimals"},
    {"[monitor ../m]\n" PROBE, ":3:", "letters, digits"},
    {"[monitor Geometry]\n" PROBE, ":3:", "own files"},
    {"[monitor m]\n" PROBE "[monitor M]\n" PROBE, ":6:", "already on line 3"},
    {"[monitor M_Spectrum]\n" PROBE "[monitor m]\n" PROBE, ":3:", "share its files"},
    {"[output]\nvideo = film.avi", ":4:", ".mp4"},
    {"[output]\nframes = 1e6", ":4:", "limit"},
    {"[output]\nframe_every = 1 m", ":4:", "duration"},
};

static void each_mistake_gets_one_message_at_its_line(void **state) {
    (void)state;
    EACH(known, MISTAKES) {
        char text[400];
        snprintf(text, sizeof text, SMALL_DOMAIN "%s", known->text);
        assert_one_error(text, NO_OVERRIDES, known->line, known->cause);
    }
}

static void all_mistakes_come_at_once_in_line_order(void **state) {
    (void)state;
    Report report = refused("[view]\nscale = dbb\r[shape s]\r\nradius = 1\nmaterial = x\n"
                            "type = circle\n[domain]\nsize = 1\n???\n[params]\na = b\n",
                            NO_OVERRIDES);
    static const char *const lines[] = {":2:", ":4:", ":5:", ":8:", ":9:", ":11:"};
    assert_int_equal(report.messages.count, COUNT_OF(lines));
    for (size_t k = 0; k < COUNT_OF(lines); k++) {
        assert_contains(report.messages.items[k].text, lines[k]);
    }
    report_free(&report);
}

// `start`, then `count` times the number between `before` and `after`.
static char *repeated(const char *start, const char *before, const char *after, int count) {
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    fputs(start, stream);
    for (int k = 0; k < count; k++) {
        fprintf(stream, "%s%d%s", before, k, after);
    }
    fclose(stream);
    return text;
}

static void large_scenarios_load(void **state) {
    (void)state;
    char *text =
        repeated(SMALL_DOMAIN "background = m39999\n", "[material m", "]\nmu = 2\n", 40000);
    Scenario *scenario = accepted(text, NO_OVERRIDES);
    assert_string_equal(scenario->materials[0].section.name, "m39999");
    scenario_free(scenario);
    free(text);

    text = repeated(SMALL_DOMAIN SHAPE "type = polygon\npoints = ", "", " m, 1 m, 0, 0, ", 5000);
    scenario = accepted(text, NO_OVERRIDES);
    assert_int_equal(scenario->shapes[0].points.count, 20000);
    assert_close(scenario->shapes[0].points.values[19996], 4999);
    scenario_free(scenario);
    free(text);
}

static void limits_are_enforced(void **state) {
    (void)state;
    char *texts[] = {
        repeated(SMALL_DOMAIN, "[material m", "]\n", LIMIT_SECTIONS),
        repeated(SMALL_DOMAIN, "[source s", "]\n", 2 * LIMIT_SOURCES),
        repeated(SMALL_DOMAIN "[params]\n", "p", " = 1\n", LIMIT_PARAMETERS + 1),
        repeated(SMALL_DOMAIN "[material m]\n", "debye", " = 1, 1 s\n", LIMIT_SECTION_KEYS + 1),
        repeated(SMALL_DOMAIN "[params]\np = 1", " + ", "", LIMIT_OPERANDS),
        repeated(SMALL_DOMAIN "[monitor m]\n" PROBE "frequencies = 1", ", ", "", LIMIT_FREQUENCIES),
    };
    EACH(text, texts) {
        assert_one_error(*text, NO_OVERRIDES,
                         "test.ini:", strstr(*text, "frequencies") ? "at most" : "limit");
        free(*text);
    }
    char *noise = repeated("", "line ", "\n", 10 * LIMIT_MISTAKES);
    Report report = refused(noise, NO_OVERRIDES);
    assert_int_equal(report.error_count, LIMIT_MISTAKES);
    report_free(&report);
    free(noise);
}

// Paths turn them into slashes, so none may be taken for an escape.
static void backslashes_within_quotes_are_kept(void **state) {
    (void)state;
    static const char *const paths[][2] = {{"\"a\\b\"", "folder/a/b"},
                                           {"'a\\new\\' ; it's", "folder/a/new/"},
                                           {"\"a\\\\b ;c\\\"", "folder/a//b ;c/"}};
    EACH(path, paths) {
        char text[128];
        snprintf(text, sizeof text, SMALL_DOMAIN "[output]\ndirectory = %s\n", (*path)[0]);
        Scenario *scenario = accepted(text, NO_OVERRIDES);
        assert_string_equal(scenario->output.directory, (*path)[1]);
        scenario_free(scenario);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(backslashes_within_quotes_are_kept),
        cmocka_unit_test(a_bare_domain_gets_the_defaults),
        cmocka_unit_test(settings_are_read),
        cmocka_unit_test(shapes_are_read),
        cmocka_unit_test(sources_and_monitors_are_read),
        cmocka_unit_test(each_mistake_gets_one_message_at_its_line),
        cmocka_unit_test(all_mistakes_come_at_once_in_line_order),
        cmocka_unit_test(large_scenarios_load),
        cmocka_unit_test(limits_are_enforced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
