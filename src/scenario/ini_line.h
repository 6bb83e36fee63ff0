// The syntax of single lines, by iniparser. Given a whole file, that would merge repeated sections
// and keys, lose the line numbers, and take quadratic time.
#pragma once

#include <stdbool.h>

#include "core/pool.h"

// iniparser reads only from a path, so the lines pass through a file in memory.
typedef struct {
    int descriptor;
    char path[32];
    bool unwritable; // the file did not take the last lines
} IniParser;

enum { INI_BATCH = 64 };

typedef enum { INI_SECTION, INI_KEY, INI_UNREADABLE } IniLineKind;

typedef struct {
    const char *text; // stripped, and not empty
    IniLineKind kind;
    char *name;  // what stands between the brackets, or the key; as typed
    char *value; // without its quotes
} IniLine;

// False, with errno set, if it fails.
bool ini_parser_open(IniParser *parser);
void ini_parser_close(IniParser *parser);

// Cuts off the comment and the blanks at both ends. Quotes around a value protect `;` and `#`.
char *ini_strip(char *line);
// Fills in up to INI_BATCH lines from their `text`. The pool owns the strings. False if the file
// in memory cannot take a line.
bool ini_parse(IniParser *parser, IniLine *lines, size_t count, Pool *pool);
