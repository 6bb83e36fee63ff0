#include "fuzz_optical.h"

#include <math.h>
#include <string.h>

#include "scenario/optical_file.h"

static bool is_sound(const OpticalData *data) {
    bool sound = data->count >= 2;
    for (size_t k = 0; k < data->count; k++) {
        const OpticalRow *row = &data->rows[k];
        sound &= isfinite(row->n + row->k) && row->frequency > (k > 0 ? row[-1].frequency : 0);
    }
    return sound;
}

// A file gives sound data or a complaint.
static void read_as(char *text, bool is_yaml) {
    const SpectralUnit unit = {strlen(text) % 2 == 0 ? 1e-9 : 0, true};
    OpticalDraft draft = {0};
    Pool pool = {0};
    Complaint complaint = {0};
    const bool parsed = is_yaml ? optical_yaml_parse(text, &draft, &complaint)
                                : optical_table_parse(text, unit, &draft, &complaint);
    const OpticalData *data = parsed ? optical_draft_finish(&draft, &pool, &complaint) : NULL;
    if (data ? !is_sound(data) : !*complaint.text) {
        abort();
    }
    optical_draft_free(&draft);
    pool_free(&pool);
}

void read_as_optical(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    if (text) {
        read_as(text, true);
        read_as(text, false); // which cuts up the text
    }
    free(text);
}
