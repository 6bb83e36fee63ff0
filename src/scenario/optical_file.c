#include "scenario/optical_file.h"

#include <math.h>
#include <string.h>

#include "scenario/text.h"

static bool parse(const char *path, char *text, SpectralUnit unit, OpticalDraft *draft,
                  Complaint *complaint) {
    const char *dot = strrchr(path, '.');
    if (!dot || !name_is_listed(dot, ".yml .yaml")) {
        return optical_table_parse(text, unit, draft, complaint);
    }
    if (unit.size > 0 && !(unit.is_length && fabs(unit.size / 1e-6 - 1) < 1e-9)) {
        return complain(complaint, "the wavelengths of a YAML file are in µm; remove 'unit'");
    }
    return optical_yaml_parse(text, draft, complaint);
}

const OpticalData *optical_load(const char *path, SpectralUnit unit, Pool *pool,
                                Complaint *complaint) {
    char *text = file_read_text(path, complaint);
    OpticalDraft draft = {0};
    const OpticalData *data = text && parse(path, text, unit, &draft, complaint)
                                  ? optical_draft_finish(&draft, pool, complaint)
                                  : NULL;
    optical_draft_free(&draft);
    free(text);
    return data;
}
