#include "export/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "core/format.h"

static bool make_one(const char *path) {
    return mkdir(path, 0777) == 0 || errno == EEXIST;
}

Status folder_create(const char *path, Report *report) {
    if (strlen(path) > PATH_MAX - 2 * NAME_MAX) {
        return report_unwritable(report, path, ENAMETOOLONG);
    }
    Path parent = path_format("%s/", path);
    for (char *slash = parent.text; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (!make_one(parent.text)) {
            return report_unwritable(report, path, errno);
        }
    }
    return STATUS_OK;
}

static Status lock(const Folder *folder, Report *report) {
    // Some network file systems have no locks, which is no reason not to run.
    if (flock(folder->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        return report_failure(report,
                              "another run is using the folder %s; wait for it, or choose another "
                              "folder with --output",
                              folder->path.text);
    }
    return file_try(folder_file(folder, "summary.json").text, report);
}

Status folder_open(const char *path, Folder *folder, Report *report) {
    TRY(folder_create(path, report));
    *folder = (Folder){.path = path_format("%s", path)};
    for (size_t end = strlen(path); end > 1 && path[end - 1] == '/'; end--) {
        folder->path.text[end - 1] = '\0';
    }
    folder->lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder->lock < 0) {
        return report_unwritable(report, path, errno);
    }
    const Status status = lock(folder, report);
    if (status != STATUS_OK) {
        folder_close(folder);
    }
    return status;
}

void folder_close(Folder *folder) {
    close(folder->lock);
}

bool folder_is_held(const Folder *folder) {
    const Folder *locked = folder->parent ? folder->parent : folder;
    return file_is_open_as(locked->path.text, locked->lock);
}

Status folder_check_held(const Folder *folder, Report *report) {
    if (folder_is_held(folder)) {
        return STATUS_OK;
    }
    return report_failure(report,
                          "the folder %s was deleted or moved while this run was going, so nothing "
                          "more is written; run again",
                          (folder->parent ? folder->parent : folder)->path.text);
}

Status folder_check_room(const Folder *folder, double bytes, Report *report) {
    struct statvfs disk;
    if (fstatvfs(folder->lock, &disk) != 0 || disk.f_blocks == 0) {
        return STATUS_OK; // the file system does not tell
    }
    const double room = (double)disk.f_bavail * (double)disk.f_frsize;
    if (bytes > room) {
        return report_failure(report,
                              "the frames and snapshots need %s while the run lasts, and the disk "
                              "of %s has %s free; ask for fewer, or free some disk space",
                              format_bytes(bytes).text, folder->path.text, format_bytes(room).text);
    }
    return STATUS_OK;
}

Path folder_file(const Folder *folder, const char *name) {
    return path_format("%s/%s", folder->path.text, name);
}

Path folder_frame(const Folder *folder, int64_t frame) {
    return path_format("%s/frames/%06" PRId64 ".png", folder->path.text, frame);
}

Status folder_move_file(const Folder *from, const Folder *to, const char *name, Report *report) {
    const Path path = folder_file(from, name);
    if (!to) {
        unlink(path.text);
    } else if (rename(path.text, folder_file(to, name).text) != 0 && errno != ENOENT) {
        return report_unwritable(report, folder_file(to, name).text, errno);
    }
    return STATUS_OK;
}

// A file is a frame, or a frame's draft, if formatting the number in its name gives that name
// again. Drafts are removed.
static Status move_frame(const Folder *from, const Folder *to, const char *name, int64_t first,
                         Report *report) {
    const int64_t number = strtoll(name, NULL, 10);
    const Path frame = folder_frame(from, number), within = path_format("frames/%s", name);
    const Path path = folder_file(from, within.text);
    const bool is_whole = strcmp(path.text, frame.text) == 0;
    if (number < first || (!is_whole && strcmp(path.text, file_draft(frame.text).text) != 0)) {
        return STATUS_OK;
    }
    TRY(to && is_whole ? folder_create(folder_file(to, "frames").text, report) : STATUS_OK);
    return folder_move_file(from, is_whole ? to : NULL, within.text, report);
}

static Status move_frames(const Folder *from, const Folder *to, int64_t first, Report *report) {
    const Path frames = folder_file(from, "frames");
    DIR *entries = folder_is_held(from) ? opendir(frames.text) : NULL;
    if (!entries) {
        return STATUS_OK;
    }
    Status status = STATUS_OK;
    for (const struct dirent *entry; status == STATUS_OK && (entry = readdir(entries));) {
        status = move_frame(from, to, entry->d_name, first, report);
    }
    closedir(entries);
    rmdir(frames.text);
    return status;
}

Status folder_move_frames(const Folder *from, const Folder *to, Report *report) {
    return move_frames(from, to, 0, report);
}

void folder_remove_frames(const Folder *folder, int64_t first) {
    move_frames(folder, NULL, first, NULL);
}
