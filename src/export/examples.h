// The scenarios to start from: the empty one, and those that are built into the program.
#pragma once

#include "core/report.h"

typedef struct {
    const char *name;
    size_t size;
    const char *bytes; // with a 0 after them
} BuiltInFile;

// Scenarios, and the files that they read.
typedef struct {
    const BuiltInFile *files;
    size_t count;
} Examples;

typedef struct {
    char text[256];
} ExampleSummary;

extern const BuiltInFile EMPTY_SCENE;

// Of the example's name; 0 if the file is no scenario.
size_t example_name_length(const BuiltInFile *file);
// The first sentence of its opening comment.
ExampleSummary example_summary(const BuiltInFile *example);
// Writes the files that it reads into the working folder, with a note each. None is replaced.
Status example_provide_files(const Examples *examples, const BuiltInFile *example, Report *report);
