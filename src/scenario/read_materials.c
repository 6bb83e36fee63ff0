// Finds materials by their names: the scenario's own, and those of the built-in library, which is
// read when it is needed.
#include <string.h>

#include "scenario/material_form.h"
#include "scenario/text.h"

const char *material_library(void) {
    static const unsigned char text[] = {
#include "materials.ini.inc"
        0};
    return (const char *)text;
}

static const char *release_1_library(void) {
    static const unsigned char text[] = {
#include "materials_release_1.ini.inc"
        0};
    return (const char *)text;
}

static void add_known(Reader *reader, const char *name, KnownMaterial known) {
    mistakes_allocated(&reader->mistakes,
                       LIST_PUSH(&reader->known, known) &&
                           name_index_add(&reader->known_by_name, name, reader->known.count - 1));
}

void read_material(Reader *reader, Form *form) {
    add_known(reader, form->block->name, material_from_form(reader, form));
}

static const Block *find_in_library(Reader *reader, const char *name) {
    if (reader->library.blocks.count == 0) {
        document_read(&reader->library, "materials.ini", material_library(), &reader->mistakes);
        if (reader->scenario->run.release == 1) {
            document_read(&reader->release_1_library, "materials_release_1.ini",
                          release_1_library(), &reader->mistakes);
        }
    }
    const Block *block = document_find(&reader->release_1_library, SECTION_MATERIAL, name);
    return block ? block : document_find(&reader->library, SECTION_MATERIAL, name);
}

// Messages about a built-in material point to where the scenario first uses it. False if there is
// none of that name.
static bool read_from_library(Reader *reader, const char *name, Origin use, KnownMaterial *known) {
    if (name_is_listed(name, "vacuum air pec")) {
        const bool is_pec = name_equals(name, "pec");
        const char *usual = is_pec ? "pec" : name_equals(name, "air") ? "air" : "vacuum";
        *known = (KnownMaterial){
            .material = {
                .section = {usual, use}, .perfect_conductor = is_pec, .epsilon = 1, .mu = 1}};
        return true;
    }
    const Block *block = find_in_library(reader, name);
    // The scenario's parameters must not reach the library.
    Calculator *calculator = block ? calculator_create() : NULL;
    if (!block || !mistakes_allocated(&reader->mistakes, calculator)) {
        return false;
    }
    Form form = form_fill(block, calculator, &reader->mistakes);
    // Checkpoints of runs in light do not depend on it, and the band tells the others apart.
    form_means(&form, "dc_conductivity", 0);
    *known = material_from_form(reader, &form);
    form_free(&form);
    calculator_free(calculator);
    known->material.section = (Section){.name = known->material.section.name, .origin = use};
    known->material.from_library = true;
    return !reader->scenario->pool.failed;
}

static Phrase guess_material(const Reader *reader, const char *name) {
    Guess guess = {.typed = name};
    // Among thousands of materials, only the first few mistakes are worth the search.
    if (reader->known.count * reader->mistakes.found.count < LIMIT_SECTIONS / 2) {
        guess_consider_index(&guess, &reader->known_by_name);
    }
    guess_consider_index(&guess, &reader->library.by_name[SECTION_MATERIAL]);
    guess_consider(&guess, "vacuum");
    guess_consider(&guess, "air");
    guess_consider(&guess, "pec");
    return phrase_guess(&guess, "define it in a [material NAME] section");
}

// The library's crystals keep the library's axes, even where the scenario reuses their names.
static bool find_axis(Reader *reader, const Material *crystal, const char *name,
                      KnownMaterial *axis) {
    const Origin origin = section_origin(&crystal->section, "crystal");
    size_t number = 0;
    if (!crystal->from_library && name_index_find(&reader->known_by_name, name, &number)) {
        reader->known.items[number].is_axis = true;
        *axis = reader->known.items[number];
    } else if (!read_from_library(reader, name, origin, axis)) {
        return mistake(&reader->mistakes, origin, "crystal: there is no material '%s'; %s",
                       phrase_excerpt(name).text, guess_material(reader, name).text);
    }
    return !(axis->axes || axis->axis_names[AXIS_X] || axis->material.perfect_conductor) ||
           mistake(&reader->mistakes, origin,
                   "crystal: '%s' cannot be an axis; name an isotropic material other than 'pec'",
                   phrase_excerpt(name).text);
}

// Looks up the materials that `crystal` names. It counts in the fingerprints by what they are.
static void find_axes(Reader *reader, KnownMaterial *known) {
    Material *axes = pool_allocate(&reader->scenario->pool, AXES_3D, sizeof *axes);
    KnownMaterial found[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        Axis first = AXIS_X;
        while (first < axis && !name_equals(known->axis_names[first], known->axis_names[axis])) {
            first++;
        }
        if (first < axis) {
            found[axis] = found[first];
        } else if (!axes ||
                   !find_axis(reader, &known->material, known->axis_names[axis], &found[axis])) {
            return;
        }
        axes[axis] = found[axis].material;
        for (KeyEffect effect = 0; effect < AFFECTS_NOTHING; effect++) {
            known->fingerprints[effect] = hash_bytes(
                known->fingerprints[effect], &found[axis].fingerprints[effect], sizeof(uint64_t));
        }
    }
    if (axes[AXIS_X].mu != axes[AXIS_Y].mu || axes[AXIS_X].mu != axes[AXIS_Z].mu) {
        mistake(&reader->mistakes, section_origin(&known->material.section, "crystal"),
                "crystal: its three materials must have the same 'mu'");
    }
    known->axes = axes;
}

static bool are_one_axis(const Material *a, const Material *b) {
    return a->epsilon == b->epsilon && a->conductivity == b->conductivity && a->data == b->data &&
           a->stated.tangent == b->stated.tangent && a->stated.at == b->stated.at &&
           a->response_count == b->response_count &&
           (a->response_count == 0 || a->responses == b->responses);
}

// Writes the places that a material takes in the scenario, and counts them. TM has only Ez, and TE
// only Ex and Ey, so a crystal may be isotropic there.
static size_t lay_out(const Domain *domain, const KnownMaterial *known, Material places[AXES_3D]) {
    if (!known->axes) {
        places[0] = known->material;
        return 1;
    }
    uint8_t count = 0;
    for (Axis axis = domain->polarization == POLARIZATION_TM ? AXIS_Z : AXIS_X;
         axis < (domain->polarization == POLARIZATION_TE ? AXIS_Z : AXES_3D); axis++) {
        uint8_t place = 0;
        while (place < count && !are_one_axis(&places[place], &known->axes[axis])) {
            place++;
        }
        if (place == count) {
            places[count++] = known->axes[axis];
            places[place].crystal = known->material.section.name;
            places[place].place = place;
        }
        places[0].along[axis] = place;
    }
    return count;
}

size_t reader_use_named_material(Reader *reader, Form *form, const char *key, const char *name,
                                 uint64_t *hash) {
    size_t number = 0;
    KnownMaterial fetched;
    if (!name_index_find(&reader->known_by_name, name, NULL) &&
        read_from_library(reader, name, form_origin(form, key), &fetched)) {
        add_known(reader, fetched.material.section.name, fetched);
    }
    if (!name_index_find(&reader->known_by_name, name, &number)) {
        const bool is_listed = strcmp(name, form_value(form, key)->text) != 0;
        form_refuse(form, key, "there is no such material%s%s%s; %s", is_listed ? " as '" : "",
                    is_listed ? phrase_excerpt(name).text : "", is_listed ? "'" : "",
                    guess_material(reader, name).text);
        return 0;
    }
    KnownMaterial *known = &reader->known.items[number];
    if (!known->used) {
        if (known->axis_names[AXIS_X]) {
            find_axes(reader, known);
        }
        Material places[AXES_3D];
        known->used = true;
        known->index = reader->scenario->material_count;
        reader->scenario->material_count += lay_out(&reader->scenario->domain, known, places);
    }
    const double kind[] = {(double)known->index, known->material.perfect_conductor};
    *hash = hash_bytes(hash_numbers(*hash, (Numbers){kind, COUNT_OF(kind)}), known->fingerprints,
                       sizeof known->fingerprints);
    return known->index;
}

size_t reader_use_material(Reader *reader, Form *form, const char *key) {
    const char *name = form_value(form, key)->text;
    uint64_t hash = 0;
    const size_t index = name ? reader_use_named_material(reader, form, key, name, &hash) : 0;
    if (hash != 0) {
        form_means(form, key, hash);
    }
    return index;
}

void reader_use_listed_materials(Reader *reader, Form *form, MaterialIndices *listed) {
    char *list = pool_copy_text(&form->pool, form_value(form, "materials")->text);
    uint64_t hash = 0;
    while (list && *list && form->sound) {
        const char *name = text_trim(strsep(&list, ","));
        const size_t index = reader_use_named_material(reader, form, "materials", name, &hash);
        mistakes_allocated(&reader->mistakes, LIST_PUSH(listed, index));
    }
    form_means(form, "materials", hash);
}

size_t reader_add_material(Reader *reader, Material material) {
    const KnownMaterial known = {material, .used = true, .index = reader->scenario->material_count};
    if (!mistakes_allocated(&reader->mistakes, LIST_PUSH(&reader->known, known))) {
        return 0;
    }
    return reader->scenario->material_count++;
}

void reader_keep_materials(Reader *reader) {
    Scenario *scenario = reader->scenario;
    scenario->materials =
        pool_allocate(&scenario->pool, scenario->material_count, sizeof *scenario->materials);
    for (size_t k = 0; scenario->materials && k < reader->known.count; k++) {
        const KnownMaterial *known = &reader->known.items[k];
        const Section *section = &known->material.section;
        const bool made_by_override = section->origin.line == 0;
        if (known->used) {
            lay_out(&scenario->domain, known, &scenario->materials[known->index]);
        } else if (made_by_override && section->name && !known->is_axis) {
            mistake(&reader->mistakes, section->origin,
                    "the scenario neither defines nor uses a material '%s'; check the name",
                    phrase_excerpt(section->name).text);
        }
    }
}
