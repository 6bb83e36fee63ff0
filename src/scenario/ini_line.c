#include "scenario/ini_line.h"

#include <iniparser.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "scenario/text.h"

// iniparser takes lines of up to 1022 bytes.
enum { HEAD_BYTES = 1000 };

static int stay_silent(const char *format, ...) {
    (void)format;
    return 0;
}

bool ini_parser_open(IniParser *parser) {
    iniparser_set_error_callback(stay_silent);
    parser->descriptor = memfd_create("scenario line", MFD_CLOEXEC);
    snprintf(parser->path, sizeof parser->path, "/proc/self/fd/%d", parser->descriptor);
    return parser->descriptor >= 0 && access(parser->path, R_OK) == 0;
}

void ini_parser_close(IniParser *parser) {
    if (parser->descriptor >= 0) {
        close(parser->descriptor);
    }
}

char *ini_strip(char *line) {
    char *rest = line + strcspn(line, "=;#");
    if (*rest == '=') {
        rest += 1 + strspn(rest + 1, " \t");
        char *closing = *rest == '"' || *rest == '\'' ? strchr(rest + 1, *rest) : NULL;
        rest = closing ? closing : rest;
    }
    rest[strcspn(rest, ";#")] = '\0';
    return text_trim(line);
}

// A `;` keeps a final backslash from asking for another line.
static dictionary *load_head(const IniParser *parser, const char *line) {
    char head[HEAD_BYTES + 3];
    char *end = mempcpy(head, line, strnlen(line, HEAD_BYTES));
    const ssize_t size = stpcpy(end, end[-1] == '\\' ? ";\n" : "\n") - head;
    const bool written = pwrite(parser->descriptor, head, (size_t)size, 0) == size &&
                         ftruncate(parser->descriptor, size) == 0;
    return written ? iniparser_load(parser->path) : NULL;
}

// iniparser drops whatever follows a closing quote.
static bool has_text_after_quotes(const char *value) {
    const char *closing = *value == '"' || *value == '\'' ? strchr(value + 1, *value) : NULL;
    return closing && closing[1] != '\0';
}

// Names come from the line itself, since iniparser lowers their case.
static IniLine interpret(const dictionary *parsed, char *line, Pool *pool) {
    if (!parsed->val[0]) {
        line[strlen(line) - 1] = '\0';
        return (IniLine){.kind = INI_SECTION, .name = text_trim(line + 1)};
    }
    const bool whole = strlen(line) <= HEAD_BYTES;
    char *value = line;
    char *key = text_trim(strsep(&value, "="));
    if (!value) {
        return (IniLine){.kind = INI_UNREADABLE};
    }
    value = text_trim(value);
    if (whole && !has_text_after_quotes(value)) {
        value = pool_copy_text(pool, parsed->val[0]);
    }
    return (IniLine){.kind = value ? INI_KEY : INI_UNREADABLE, .name = key, .value = value};
}

IniLine ini_parse(const IniParser *parser, const char *line, Pool *pool) {
    IniLine result = {.kind = INI_UNREADABLE};
    char *copy = pool_copy_text(pool, line);
    dictionary *parsed = load_head(parser, line);
    if (copy && parsed && parsed->n == 1) {
        result = interpret(parsed, copy, pool);
    }
    iniparser_freedict(parsed);
    return result;
}
