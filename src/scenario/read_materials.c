// [material] sections, and the built-in library, which is read in the same way when it is needed.
#include <string.h>

#include "scenario/reader.h"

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

static Response read_response(const FormField *field) {
    const double *numbers = field->value.numbers;
    if (strcmp(field->key->name, "drude") == 0) {
        return (Response){RESPONSE_DRUDE, .frequency = numbers[0], .gamma = numbers[1]};
    }
    if (strcmp(field->key->name, "lorentz") == 0) {
        return (Response){RESPONSE_LORENTZ, .delta = numbers[0], .frequency = numbers[1],
                          .gamma = numbers[2]};
    }
    return (Response){RESPONSE_DEBYE, .delta = numbers[0], .tau = numbers[1]};
}

static void add_known(Reader *reader, const char *name, KnownMaterial known) {
    mistakes_allocated(&reader->mistakes,
                       LIST_PUSH(&reader->known, known) &&
                           name_index_add(&reader->known_by_name, name, reader->known.count - 1));
}

void read_material(Reader *reader, Form *form) {
    Pool *pool = &reader->scenario->pool;
    const double index = form_number(form, "index");
    Response *responses = pool_allocate(pool, form->block->entries.count, sizeof *responses);
    Material material = {.section = form_section(form, pool),
                         .epsilon = index > 0 ? index * index : form_number(form, "epsilon"),
                         .mu = form_number(form, "mu"),
                         .conductivity = form_number(form, "conductivity"),
                         .responses = responses,
                         .valid = form_band(form, "valid"),
                         .error = form_number(form, "error"),
                         .loss_error = form_number(form, "loss_error")};
    for (size_t k = 0; responses && k < form->field_count; k++) {
        if (form->fields[k].key->numbered && form->fields[k].value.count > 0) {
            responses[material.response_count++] = read_response(&form->fields[k]);
        }
    }
    form_means(form, "epsilon index", material.epsilon == 1 ? 0 : HASH_OF(material.epsilon));
    KnownMaterial known = {.material = material};
    form_add_to_fingerprints(form, known.fingerprints);
    add_known(reader, form->block->name, known);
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

// Messages about a built-in material point to where the scenario first uses it.
static void fetch_from_library(Reader *reader, const char *name, Origin use) {
    if (name_is_listed(name, "vacuum air pec")) {
        const bool is_pec = name_equals(name, "pec");
        const char *usual = is_pec ? "pec" : name_equals(name, "air") ? "air" : "vacuum";
        const Material material = {
            .section = {usual, use}, .perfect_conductor = is_pec, .epsilon = 1, .mu = 1};
        add_known(reader, usual, (KnownMaterial){.material = material});
        return;
    }
    const Block *block = find_in_library(reader, name);
    // The scenario's parameters must not reach the library.
    Calculator *calculator = block ? calculator_create() : NULL;
    if (block && mistakes_allocated(&reader->mistakes, calculator)) {
        Form form = form_fill(block, calculator, &reader->mistakes);
        read_material(reader, &form);
        form_free(&form);
        if (!reader->mistakes.out_of_memory) {
            Material *material = &reader->known.items[reader->known.count - 1].material;
            material->section = (Section){.name = material->section.name, .origin = use};
            material->from_library = true;
        }
    }
    calculator_free(calculator);
}

static void refuse_material(const Reader *reader, Form *form, const char *key, const char *name) {
    Guess guess = {.typed = name};
    // Among thousands of materials, only the first few mistakes are worth the search.
    if (reader->known.count * reader->mistakes.found.count < LIMIT_SECTIONS / 2) {
        guess_consider_index(&guess, &reader->known_by_name);
    }
    guess_consider_index(&guess, &reader->library.by_name[SECTION_MATERIAL]);
    guess_consider(&guess, "vacuum");
    guess_consider(&guess, "air");
    guess_consider(&guess, "pec");
    form_refuse(form, key, "there is no such material; %s",
                phrase_guess(&guess, "define it in a [material NAME] section").text);
}

size_t reader_use_material(Reader *reader, Form *form, const char *key) {
    const char *name = form_value(form, key)->text;
    size_t number = 0;
    if (!name) {
        return 0;
    }
    if (!name_index_find(&reader->known_by_name, name, NULL)) {
        fetch_from_library(reader, name, form_origin(form, key));
    }
    if (!name_index_find(&reader->known_by_name, name, &number)) {
        refuse_material(reader, form, key, name);
        return 0;
    }
    KnownMaterial *known = &reader->known.items[number];
    if (!known->used) {
        known->used = true;
        known->index = reader->scenario->material_count++;
    }
    const uint64_t kind = HASH_OF((double)known->index, known->material.perfect_conductor);
    form_means(form, key, hash_bytes(kind, known->fingerprints, sizeof known->fingerprints));
    return known->index;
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
            scenario->materials[known->index] = known->material;
        } else if (made_by_override && section->name) {
            mistake(&reader->mistakes, section->origin,
                    "the scenario neither defines nor uses a material '%s'; check the name",
                    phrase_excerpt(section->name).text);
        }
    }
}
