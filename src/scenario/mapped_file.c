#include "scenario/mapped_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "scenario/limits.h"

bool mapped_file_open(const char *path, MappedFile *file, Complaint *complaint) {
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode)) {
        return complain(complaint, "there is no file '%s'; paths count from the scenario's folder",
                        phrase_excerpt(path).text);
    }
    if (facts.st_size == 0) {
        return complain(complaint, "the file is empty");
    }
    if (facts.st_size > LIMIT_MODEL_BYTES) {
        return complain(complaint, "the file is larger than the limit of %d MiB",
                        LIMIT_MODEL_BYTES >> 20);
    }
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return complain(complaint, "cannot open the file: %s", strerror(errno));
    }
    file->size = (size_t)facts.st_size;
    file->bytes = mmap(NULL, file->size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    const int error = errno;
    close(descriptor);
    return file->bytes != MAP_FAILED ||
           complain(complaint, "cannot read the file: %s", strerror(error));
}

void mapped_file_close(MappedFile *file) {
    munmap((void *)file->bytes, file->size);
}
