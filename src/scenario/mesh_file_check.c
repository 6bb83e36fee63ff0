// Assimp reads what there is of a truncated file, and trusts the counts in a header.
#include <ctype.h>
#include <endian.h>
#include <stdio.h>

#include "scenario/limits.h"
#include "scenario/mesh_file.h"

enum { STL_HEADER = 84, STL_TRIANGLE = 50 }; // bytes
enum { STL_TAIL = 1024, PLY_LINE = 256 };

#define CUT_SHORT "the file is cut short: "
#define COPY_AGAIN "; copy or export it again"

static bool starts_with(const char *bytes, size_t size, const char *word) {
    return size >= strlen(word) && strncasecmp(bytes, word, strlen(word)) == 0;
}

static void skip_to_text(const char **bytes, size_t *size) {
    size_t skipped = starts_with(*bytes, *size, "\xEF\xBB\xBF") ? 3 : 0;
    while (skipped < *size && isspace((unsigned char)(*bytes)[skipped])) {
        skipped++;
    }
    *bytes += skipped;
    *size -= skipped;
}

static bool check_stl_text(const char **bytes, size_t *size, Complaint *complaint) {
    skip_to_text(bytes, size);
    if (!starts_with(*bytes, *size, "solid")) {
        return complain(complaint, "the file is no STL mesh, neither binary nor text");
    }
    const size_t tail = *size < STL_TAIL ? *size : STL_TAIL;
    const char *end = *bytes + *size, *last = NULL;
    for (const char *next = end - tail; next < end; next++) {
        last = starts_with(next, (size_t)(end - next), "endsolid")       ? next
               : starts_with(next, (size_t)(end - next), "facet normal") ? NULL
                                                                         : last;
    }
    return last || complain(complaint, CUT_SHORT "it lacks its last line, 'endsolid'" COPY_AGAIN);
}

// A binary file may begin with `solid` too, but the top byte of its count is 0.
static bool check_stl(const char **bytes, size_t *size, Complaint *complaint) {
    if (*size < STL_HEADER || (*bytes)[STL_HEADER - 1] != 0) {
        return check_stl_text(bytes, size, complaint);
    }
    uint32_t count;
    memcpy(&count, *bytes + STL_HEADER - sizeof count, sizeof count);
    const size_t promised = le32toh(count), held = (*size - STL_HEADER) / STL_TRIANGLE;
    if (promised > LIMIT_TRIANGLES) {
        return complain(complaint, "its header counts %zu triangles, more than the limit of %d",
                        promised, LIMIT_TRIANGLES);
    }
    if (held != promised) {
        return complain(complaint, "%sit holds %zu triangles, and its header counts %zu" COPY_AGAIN,
                        held < promised ? CUT_SHORT : "", held, promised);
    }
    *size = STL_HEADER + promised * STL_TRIANGLE;
    return true;
}

// The least that the body of a PLY file holds.
typedef struct {
    double count; // of the current element
    double lines, bytes;
    bool is_text;
} PlyHeader;

static double ply_type_bytes(const char *type) {
    return strstr(type, "char") || strstr(type, "8")      ? 1
           : strstr(type, "short") || strstr(type, "16")  ? 2
           : strstr(type, "double") || strstr(type, "64") ? 8
                                                          : 4;
}

static void read_ply_line(const char *line, PlyHeader *header) {
    char words[5][32] = {0};
    sscanf(line, "%31s %31s %31s %31s %31s", words[0], words[1], words[2], words[3], words[4]);
    if (strcmp(words[0], "format") == 0) {
        header->is_text = strcmp(words[1], "ascii") == 0;
    } else if (strcmp(words[0], "element") == 0) {
        header->count = (double)strtoull(words[2], NULL, 10);
        header->lines += header->count;
    } else if (strcmp(words[0], "property") == 0 && strcmp(words[1], "list") == 0) {
        const int items =
            starts_with(words[4], sizeof words[4], "vertex_ind") ? TRIANGLE_CORNERS : 0;
        header->bytes +=
            header->count * (ply_type_bytes(words[2]) + items * ply_type_bytes(words[3]));
    } else if (strcmp(words[0], "property") == 0) {
        header->bytes += header->count * ply_type_bytes(words[1]);
    }
}

static const char *next_line(const char *line, const char *end) {
    const char *newline = memchr(line, '\n', (size_t)(end - line));
    return newline ? newline + 1 : end;
}

static bool check_ply(const char **bytes, size_t *size, Complaint *complaint) {
    skip_to_text(bytes, size);
    if (!starts_with(*bytes, *size, "ply")) {
        return complain(complaint, "the file is no PLY mesh, as it does not begin with 'ply'");
    }
    PlyHeader header = {0};
    const char *line = *bytes, *end = *bytes + *size;
    for (; line < end && !starts_with(line, (size_t)(end - line), "end_header");
         line = next_line(line, end)) {
        char text[PLY_LINE] = {0};
        const size_t length = (size_t)(next_line(line, end) - line);
        memcpy(text, line, length < PLY_LINE ? length : PLY_LINE - 1);
        read_ply_line(text, &header);
    }
    if (line == end) {
        return complain(complaint, CUT_SHORT "it has no line 'end_header'" COPY_AGAIN);
    }
    line = next_line(line, end);
    double held = header.is_text ? 0 : (double)(end - line);
    for (; header.is_text && line < end; line = next_line(line, end)) {
        held += *line != '\n' && *line != '\r';
    }
    const double needed = header.is_text ? header.lines : header.bytes;
    return (held >= needed && held >= header.lines) ||
           complain(complaint, CUT_SHORT "it holds %.0f %s of data, and its header needs %.0f%s",
                    held, header.is_text ? "lines" : "bytes", needed, COPY_AGAIN);
}

bool mesh_file_check(MeshFormat format, const char **bytes, size_t *size, Complaint *complaint) {
    if (format == MESH_OBJ) {
        skip_to_text(bytes, size);
    }
    return *size == 0           ? complain(complaint, "the file is empty")
           : format == MESH_STL ? check_stl(bytes, size, complaint)
           : format == MESH_PLY ? check_ply(bytes, size, complaint)
                                : true;
}
