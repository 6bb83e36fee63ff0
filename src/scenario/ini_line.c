#include "scenario/ini_line.h"

#include <iniparser.h>
#include <pthread.h>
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

static void silence_iniparser(void) {
    iniparser_set_error_callback(stay_silent);
}

bool ini_parser_open(IniParser *parser) {
    static pthread_once_t once = PTHREAD_ONCE_INIT; // the callback is one for all threads
    pthread_once(&once, silence_iniparser);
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

// Each line gets a number, so that none merges with another. A `;` keeps a final backslash from
// joining the next line.
static dictionary *load(IniParser *parser, const IniLine *lines, size_t count) {
    char file[INI_BATCH * (HEAD_BYTES + 8)];
    char *end = file;
    for (size_t k = 0; k < count; k++) {
        const bool is_header = *lines[k].text == '[';
        end += sprintf(end, "%s%zu %.*s", is_header ? "[" : "", k, HEAD_BYTES,
                       lines[k].text + is_header);
        end = stpcpy(end, end[-1] == '\\' ? ";\n" : "\n");
    }
    const ssize_t size = end - file;
    parser->unwritable = pwrite(parser->descriptor, file, (size_t)size, 0) != size ||
                         ftruncate(parser->descriptor, size) != 0;
    return parser->unwritable ? NULL : iniparser_load(parser->path);
}

static bool is_quoted(const char *value) {
    return *value == '"' || *value == '\'';
}

// iniparser 4.2 takes a backslash within quotes as an escape, and 4.1 does not. Here it is part of
// a path. Text after the closing quote makes the quotes part of the value.
static char *without_quotes(char *value) {
    char *closing = strchr(value + 1, *value);
    if (value[1] == '\0' || (closing && closing[1] != '\0')) {
        return value;
    }
    if (closing) {
        *closing = '\0';
    }
    return value + 1;
}

// Names come from the line itself, since iniparser lowers their case, and so does a value that is
// quoted or too long for it. `value` is NULL for a section.
static void interpret(IniLine *line, const char *value, Pool *pool) {
    char *rest = pool_copy_text(pool, line->text);
    if (rest && !value && rest[strlen(rest) - 1] == ']') {
        rest[strlen(rest) - 1] = '\0';
        line->kind = INI_SECTION;
        line->name = text_trim(rest + 1);
    } else if (rest && value && *rest != '[' && *rest != '=' && strchr(rest, '=')) {
        line->kind = INI_KEY;
        line->name = text_trim(strsep(&rest, "="));
        line->value = text_trim(rest);
        if (is_quoted(line->value)) {
            line->value = without_quotes(line->value);
        } else if (strlen(line->text) <= HEAD_BYTES) {
            line->value = pool_copy_text(pool, value);
        }
    }
}

static bool parse_together(IniParser *parser, IniLine *lines, size_t count, Pool *pool) {
    dictionary *parsed = load(parser, lines, count);
    const bool readable = parsed && (size_t)parsed->n == count;
    for (size_t k = 0; k < count; k++) {
        lines[k].kind = INI_UNREADABLE;
        if (readable) {
            interpret(&lines[k], parsed->val[k], pool);
        }
    }
    iniparser_freedict(parsed);
    return readable;
}

bool ini_parse(IniParser *parser, IniLine *lines, size_t count, Pool *pool) {
    // One bad line spoils the batch, and iniparser does not tell its caller which.
    if (!parse_together(parser, lines, count, pool)) {
        for (size_t k = 0; k < count; k++) {
            if (!parse_together(parser, &lines[k], 1, pool) && parser->unwritable) {
                return false;
            }
        }
    }
    return true;
}
