// NumPy's .npy format: a magic string, a version, a length, a Python dictionary, and the numbers.
#include <ctype.h>

#include "scenario/number_array.h"

static const char MAGIC[] = "\x93NUMPY";
enum {
    VERSION_AT = sizeof MAGIC - 1,
    LENGTH_AT = VERSION_AT + 2,
    MOST_HEADER = 4096,
    MOST_RANK = 64
};

#define DAMAGED "the header of the .npy file is damaged; save the array again with numpy.save"

bool is_npy(const char *bytes, size_t size) {
    return size >= VERSION_AT && memcmp(bytes, MAGIC, VERSION_AT) == 0;
}

// What follows a key of the dictionary, or "".
static const char *value_of(const char *header, const char *key) {
    const char *found = strstr(header, key);
    return found ? found + strlen(key) + strspn(found + strlen(key), "'\": ") : "";
}

// Such as `<f8`.
static bool parse_type(const char *text, NumberArray *array, Complaint *complaint) {
    const bool has_three =
        strnlen(text, 4) == 4 && strchr("<>|=", text[0]) && strchr("'\"", text[3]);
    const bool is_real = has_three && text[1] == 'f' && strchr("248", text[2]);
    if (!is_real && !(has_three && strchr("biu", text[1]) && strchr("1248", text[2]))) {
        return complain(complaint, "the array must hold whole or real numbers%s",
                        *text && text[1] == 'c' ? ", not complex ones; for loss, use whole numbers "
                                                  "and 'materials'"
                                                : "; convert it with astype(float) or astype(int)");
    }
    array->kind = is_real ? NUMBER_REAL : text[1] == 'i' ? NUMBER_SIGNED : NUMBER_UNSIGNED;
    array->width = (size_t)(text[2] - '0');
    array->big_endian = text[0] == '>';
    return true;
}

// Such as `(3, 4)`.
static bool parse_shape(const char *text, NumberArray *array, Complaint *complaint) {
    uint64_t lengths[MOST_RANK];
    int rank = 0;
    if (*text++ != '(') {
        return complain(complaint, DAMAGED);
    }
    while (isdigit((unsigned char)*text) && rank < MOST_RANK) {
        char *end;
        lengths[rank++] = strtoull(text, &end, 10);
        text = end + strspn(end, "L, ");
    }
    return *text == ')' ? number_array_shape(array, lengths, rank, complaint)
                        : complain(complaint, DAMAGED);
}

bool npy_parse(const char *bytes, size_t size, NumberArray *array, Complaint *complaint) {
    const size_t start = LENGTH_AT + (size > VERSION_AT && bytes[VERSION_AT] == 1 ? 2 : 4);
    size_t length = 0;
    for (size_t k = start; size >= start && k-- > LENGTH_AT;) {
        length = length << 8 | (uint8_t)bytes[k];
    }
    if (size < start + length) {
        return complain(complaint, "the file is cut short within its header; copy it again");
    }
    char header[MOST_HEADER] = {0};
    memcpy(header, bytes + start, length < MOST_HEADER ? length : MOST_HEADER - 1);
    const char order = *value_of(header, "fortran_order");
    *array = (NumberArray){bytes + start + length, .fortran_order = order == 'T'};
    if (order != 'T' && order != 'F') {
        return complain(complaint, DAMAGED);
    }
    if (!parse_type(value_of(header, "descr"), array, complaint) ||
        !parse_shape(value_of(header, "shape"), array, complaint)) {
        return false;
    }
    const size_t held = (size - start - length) / array->width;
    return held >= (size_t)number_array_size(array) ||
           complain(complaint,
                    "the file is cut short: it holds %zu of its %zu numbers; copy it again", held,
                    (size_t)number_array_size(array));
}
