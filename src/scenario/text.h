// Files as bytes, bytes as UTF-8, and text as lines.
#pragma once

#include <stddef.h>
#include <unitypes.h>

#include "scenario/mistakes.h"

enum { UNREADABLE_CHARACTER = 0xFFFD };

// Both give memory that the caller frees, or NULL and a complaint.
char *file_read_bytes(const char *path, size_t *size, Complaint *complaint);
char *file_read_text(const char *path, Complaint *complaint);

// Steps past one character, unless it is the final NUL.
ucs4_t text_next_character(const char **text);
// The start of the next line. Lines end in LF, CRLF or CR.
const char *text_next_line(const char *line);
// Turns no-break spaces, byte-order marks and the like into as many plain spaces as they had bytes.
void text_blank_odd_spaces(char *text);
// Cuts off trailing blanks, and gives the first character that is no blank.
char *text_trim(char *text);
// The bytes of the hyphen, dash or minus sign that `text` starts with, or 0.
size_t text_minus_sign(const char *text);
