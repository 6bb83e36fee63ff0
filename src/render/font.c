#include "render/font.h"

#include <cairo-ft.h>
#include <pthread.h>

// The file's bytes, from `name` to `name`_end. assets/fonts.mk gives the assembler its folder.
#define EMBED(name, file)                                                                          \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"" file "\"\n" #name "_end:\n.popsection"); \
    __attribute__((visibility("hidden"))) extern const FT_Byte name[], name##_end[]

EMBED(regular_font, "DejaVuSans.ttf");
EMBED(bold_font, "DejaVuSans-Bold.ttf");

static cairo_font_face_t *regular_face, *bold_face;

// NULL, which is cairo's default font, if memory runs out.
static cairo_font_face_t *load_face(FT_Library library, const FT_Byte *start, const FT_Byte *end) {
    FT_Face face;
    const FT_Error error = FT_New_Memory_Face(library, start, end - start, 0, &face);
    return error ? NULL : cairo_ft_font_face_create_for_ft_face(face, 0);
}

static void load_faces(void) {
    FT_Library library;
    if (FT_Init_FreeType(&library) == 0) {
        regular_face = load_face(library, regular_font, regular_font_end);
        bold_face = load_face(library, bold_font, bold_font_end);
    }
}

cairo_font_face_t *font_face(bool bold) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_faces);
    return bold ? bold_face : regular_face;
}
