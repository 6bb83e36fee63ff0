#include "scenario/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <uniconv.h>
#include <unictype.h>
#include <unistr.h>

#include "scenario/limits.h"

enum { CHUNK = 1 << 16 };

static char *read_stream(FILE *file, size_t *size, Complaint *complaint) {
    LIST(char) bytes = {0};
    while (!feof(file) && !ferror(file) && bytes.count <= LIMIT_FILE_BYTES &&
           LIST_RESERVE(&bytes, CHUNK + 1)) {
        bytes.count += fread(bytes.items + bytes.count, 1, CHUNK, file);
    }
    if (bytes.count > LIMIT_FILE_BYTES) {
        complain(complaint, "the file is larger than the limit of %d MiB", LIMIT_FILE_BYTES >> 20);
    } else if (!feof(file) || !bytes.items) {
        complain(complaint, "cannot read the file: %s", strerror(errno));
    } else {
        bytes.items[bytes.count] = '\0';
        *size = bytes.count;
        return bytes.items;
    }
    LIST_FREE(&bytes);
    return NULL;
}

char *file_read_bytes(const char *path, size_t *size, Complaint *complaint) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        complain(complaint, "cannot open the file: %s; check its path", strerror(errno));
        return NULL;
    }
    char *bytes = read_stream(file, size, complaint);
    fclose(file);
    return bytes;
}

char *file_read_text(const char *path, Complaint *complaint) {
    size_t size = 0, length = 0;
    char *bytes = file_read_bytes(path, &size, complaint);
    if (!bytes) {
        return NULL;
    }
    uint8_t *text = memchr(bytes, '\0', size)
                        ? NULL
                        : u8_conv_from_encoding("autodetect_utf8", iconveh_error, bytes, size + 1,
                                                NULL, NULL, &length);
    free(bytes);
    if (!text) {
        complain(complaint, "the file is not plain text (it may be UTF-16); save it as UTF-8");
    }
    return (char *)text;
}

ucs4_t text_next_character(const char **text) {
    ucs4_t character = (unsigned char)**text;
    const int length =
        character < 0x80 ? character != 0 : u8_strmbtouc(&character, (const uint8_t *)*text);
    *text += length < 0 ? 1 : length;
    return length < 0 ? UNREADABLE_CHARACTER : character;
}

const char *text_next_line(const char *line) {
    line += strcspn(line, "\r\n");
    line += *line == '\r';
    return line + (*line == '\n');
}

static bool is_odd_space(ucs4_t character) {
    if (character < 0x80) {
        return character == '\f' || character == '\v' || character == '\x1a';
    }
    return uc_is_property_white_space(character) ||
           uc_is_property_default_ignorable_code_point(character);
}

void text_blank_odd_spaces(char *text) {
    for (const char *next = text; *next;) {
        const size_t start = (size_t)(next - text);
        if (is_odd_space(text_next_character(&next))) {
            memset(text + start, ' ', (size_t)(next - text) - start);
        }
    }
}

char *text_trim(char *text) {
    text += strspn(text, " \t");
    size_t length = strlen(text);
    while (length > 0 && (text[length - 1] == ' ' || text[length - 1] == '\t')) {
        length--;
    }
    text[length] = '\0';
    return text;
}

size_t text_minus_sign(const char *text) {
    const char *end = text;
    return uc_is_property_dash(text_next_character(&end)) ? (size_t)(end - text) : 0;
}
