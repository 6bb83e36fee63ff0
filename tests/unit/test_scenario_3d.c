// Reading scenarios that have a third axis.
#include "core/constants.h"
#include "reading.h"

#define CUBE "[domain]\nsize = 4, 4, 4 m\n"
#define SHAPE "[shape s]\nmaterial = pec\n"
#define SOURCE "[source s]\nfrequency = 1 GHz\n"
#define FLUX "[monitor m]\ntype = flux\nfrom = 0, 0, 0\n"

static void shapes_get_their_length_along_z(void **state) {
    (void)state;
    Scenario *scenario =
        accepted(CUBE "boundary_z = pec, pml\n"
                      "[shape a]\ntype = sphere\nradius = 1 m\nmaterial = pec\n"
                      "[shape b]\ntype = box\nfrom = 0, 0, 2 m\nto = 1, 1, -1 m\nmaterial = pec\n"
                      "[shape c]\ntype = cylinder\nradius = 1 m\nheight = 5 m\nmaterial = pec\n"
                      "repeat = 2, 3\npitch = 1, 1 m\n",
                 NO_OVERRIDES);
    const Shape *shapes = scenario->shapes;
    assert_int_equal(scenario->domain.polarization, POLARIZATION_BOTH);
    assert_int_equal(scenario->domain.boundary[AXIS_Z][SIDE_LOW], BOUNDARY_PEC);
    assert_true(shapes[0].kind == SHAPE_SPHERE && shapes[0].size[AXIS_Z] == 2);
    assert_true(shapes[1].center[AXIS_Z] == 0.5 && shapes[1].size[AXIS_Z] == 3);
    assert_true(shapes[2].size[AXIS_Z] == 5 && shapes[2].repeat[AXIS_Z] == 1);
    scenario_free(scenario);
}

static void sources_monitors_and_the_view_know_z(void **state) {
    (void)state;
    Scenario *scenario =
        accepted(CUBE "center = 0, 0, 9 m\n" SOURCE "type = plane\ndirection = -z\n"
                      "[source d]\ntype = point\nposition = 0,0,8 m\nfrequency = 1 GHz\n"
                      "amplitude = 2 mA um\n" FLUX "to = 1, 1, 0 m\n"
                      "[monitor f]\ntype = farfield\ncut = xz\n",
                 NO_OVERRIDES);
    assert_close(scenario->sources[0].elevation, -PI / 2);
    assert_int_equal(scenario->sources[0].component, COMPONENT_EX);
    assert_close(scenario->sources[1].amplitude, 2e-9);
    assert_int_equal(scenario->monitors[0].direction.axis, AXIS_Z);
    assert_int_equal(scenario->monitors[1].cut_normal, AXIS_Y);
    assert_true(scenario->view.slice_normal == AXIS_Z && scenario->view.slice_position == 9);
    scenario_free(scenario);
    scenario = accepted(CUBE "[view]\nslice = Y, -50 cm", NO_OVERRIDES);
    assert_true(scenario->view.slice_normal == AXIS_Y && scenario->view.slice_position == -0.5);
    scenario_free(scenario);
}

static const struct {
    const char *text, *line, *cause;
} MISTAKES[] = {
    {"[domain]\nsize = 1,5 m, 2 m", ":2:", "decimals"},
    {"[domain]\nsize = 2 m, 1,5 m", ":2:", "decimals"},
    {"[domain]\nsize = 1, 1, 1, 1 m", ":2:", "at most 3"},
    {CUBE "center = 0, 0", ":3:", "give three values"},
    {CUBE "polarization = te", ":3:", "2-D only"},
    {CUBE SHAPE "type = circle\nradius = 1 m", ":3:", "'height', or use 'type = sphere'"},
    {CUBE SHAPE "type = ellipse\nsize = 1, 1, 1 m", ":6:", "is flat"},
    {CUBE SHAPE "type = box\nsize = 1, 1, 1 m\nheight = 1 m", ":7:", "keep one"},
    {CUBE SHAPE "type = box\nfrom = 0, 0, 0\nto = 1, 0, 0 m", ":7:", "may lack only one"},
    {CUBE SHAPE "type = sphere\nradius = 1 m\nrepeat = 1, 1, 2\npitch = 1, 1 m", ":8:", "along z"},
    {CUBE SOURCE "type = point\nposition = 0, 0, 0\namplitude = 1 A", ":7:", "1 A m"},
    {CUBE SOURCE "type = plane\ncomponent = ex", ":6:", "no field along its path"},
    {CUBE SOURCE "type = plane\nelevation = 100", ":6:", "limit of 90°"},
    {CUBE SOURCE "type = beam\nposition = 0, 0, 0\nwaist = 1 m\nnormal = z",
     ":8:", "90° from that axis"},
    {CUBE "[monitor m]\ntype = port\nfrom = 0, 0, 0\nto = 0, 1, 0 m\ndirection = +x",
     ":6:", "exactly one coordinate"},
    {CUBE FLUX "to = 1, 0, 0 m", ":6:", "exactly one coordinate"},
    {CUBE FLUX "to = 1, 0, 1 m\ndirection = z", ":7:", "use +y or -y"},
    {CUBE "[monitor m]\ntype = field\nsize = 0, 0, 0", ":5:", "only a point"},
    {CUBE "[view]\nslice = z, 3 m", ":4:", "from -2 m to 2 m"},
    {CUBE "[view]\nslice = xy", ":4:", "not a choice"},
    {SMALL_DOMAIN "boundary_z = pec", ":3:", "3-D only"},
    {SMALL_DOMAIN "[view]\nslice = z", ":4:", "3-D only"},
    {SMALL_DOMAIN SHAPE "type = circle\nradius = 1 m\nheight = 1 m", ":7:", "3-D only"},
    {SMALL_DOMAIN SHAPE "type = box\nsize = 1, 1, 1 m", ":6:", "the domain is 2-D"},
    {SMALL_DOMAIN SOURCE "type = plane\ndirection = -z", ":6:", "3-D only"},
    {SMALL_DOMAIN "[monitor m]\ntype = field\nfrom = 0, 0\nto = 0, 1, 1 m",
     ":6:", "the domain is 2-D"},
};

static void a_mistake_about_the_axes_gets_one_message(void **state) {
    (void)state;
    EACH(known, MISTAKES) {
        assert_one_error(known->text, NO_OVERRIDES, known->line, known->cause);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_get_their_length_along_z),
        cmocka_unit_test(sources_monitors_and_the_view_know_z),
        cmocka_unit_test(a_mistake_about_the_axes_gets_one_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
