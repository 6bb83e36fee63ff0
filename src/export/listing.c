#include "export/listing.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "export/checkpoint.h"

Listing listing_of(const Folder *folder) {
    Listing listing = {.folder = folder,
                       .staging = {.path = folder_file(folder, "new.part"), .parent = folder},
                       .earlier = {.path = folder_file(folder, "old.part"), .parent = folder}};
    listing.was_used = summary_exists(folder) || checkpoint_exists(folder->path.text) ||
                       file_exists(listing.earlier.path.text);
    return listing;
}

// The frames, and then the files that the summary lists, and the summary itself. With NULL for `to`
// they are removed.
static Status move_results(const Scenario *scenario, const Folder *from, const Folder *to,
                           Report *report) {
    TRY(folder_move_frames(from, to, report));
    TRY(summary_move_files(scenario, from, to, report));
    return folder_move_file(from, to, SUMMARY_NAME, report);
}

// old.part is made even if it stays empty. It tells the next run that the frames in the folder are
// those of a killed run, and not the user's own.
Status listing_set_aside(const Listing *listing, const Scenario *scenario, Report *report) {
    const Folder *earlier = &listing->earlier;
    TRY(folder_create(earlier->path.text, report));
    if (!summary_exists(listing->folder)) {
        return STATUS_OK;
    }
    TRY(move_results(scenario, earlier, NULL, report));
    return move_results(scenario, listing->folder, earlier, report);
}

void listing_put_back(const Listing *listing, const Scenario *scenario, Report *report) {
    const Folder *folder = listing->folder, *staging = &listing->staging;
    if (!folder_is_held(folder) || !summary_exists(&listing->earlier) || summary_exists(folder) ||
        checkpoint_exists(folder->path.text)) {
        return;
    }
    folder_remove_frames(staging, 0);
    if (folder_move_frames(folder, staging, report) == STATUS_OK &&
        move_results(scenario, &listing->earlier, folder, report) == STATUS_OK) {
        rmdir(listing->earlier.path.text);
    }
}

// Leaves subfolders alone, and follows no link.
static Status remove_files(const Folder *staging, Report *report) {
    const int folder = open(staging->path.text, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *entries = folder >= 0 ? fdopendir(folder) : NULL;
    if (!entries) {
        return report_unwritable(report, staging->path.text, errno);
    }
    for (const struct dirent *entry; (entry = readdir(entries));) {
        unlinkat(dirfd(entries), entry->d_name, 0);
    }
    closedir(entries);
    return STATUS_OK;
}

Status listing_begin(Listing *listing, Report *report) {
    listing->is_published = false;
    TRY(folder_check_held(listing->folder, report));
    TRY(folder_create(listing->staging.path.text, report));
    folder_remove_frames(&listing->staging, 0);
    return remove_files(&listing->staging, report);
}

Path listing_add(Listing *listing, const char *stem, const char *extension) {
    const Path name = path_format("%s.%s", stem, extension);
    const char *copy = pool_copy_text(&listing->pool, name.text);
    listing->pool.failed |= !copy || !LIST_PUSH(&listing->names, copy);
    return folder_file(&listing->staging, name.text);
}

void listing_add_picture(Listing *listing, const char *stem) {
    listing_add(listing, stem, "png");
}

Path listing_picture(const Listing *listing, const char *stem) {
    return folder_file(listing->folder, path_format("%s.png", stem).text);
}

// In this order, a kill at any moment leaves files of one run only, and a summary that lists them.
static Status publish(Listing *listing, const Outcome *outcome, Report *report) {
    const Folder *folder = listing->folder, *staging = &listing->staging;
    if (listing->pool.failed) {
        return report_out_of_memory(report);
    }
    TRY(summary_save(outcome, &listing->names, false, staging, report));
    if (listing->was_used || outcome->frames > 0) {
        folder_remove_frames(folder, outcome->live_frames);
    }
    TRY(summary_move_files(outcome->scenario, folder, NULL, report));
    TRY(folder_move_file(staging, folder, SUMMARY_NAME, report));
    listing->is_published = true;
    for (size_t k = 0; k < listing->names.count; k++) {
        TRY(folder_move_file(staging, folder, listing->names.items[k], report));
    }
    TRY(move_results(outcome->scenario, &listing->earlier, NULL, report));
    rmdir(listing->earlier.path.text);
    rmdir(staging->path.text);
    return STATUS_OK;
}

Status listing_publish(Listing *listing, const Outcome *outcome, Status status, Report *report) {
    TRY(folder_check_held(listing->folder, report));
    if (status == STATUS_OK) {
        return publish(listing, outcome, report);
    }
    // What is complete is kept: in its place if that is free, and else in new.part.
    Report repeated = {0};
    if (summary_exists(listing->folder) || summary_exists(&listing->earlier) ||
        publish(listing, outcome, &repeated) != STATUS_OK) {
        rmdir(listing->staging.path.text);
    }
    report_free(&repeated);
    return status;
}

static void drop_unwritten(Listing *listing) {
    FileNames *names = &listing->names;
    size_t kept = 0;
    for (size_t k = 0; k < names->count; k++) {
        if (file_exists(folder_file(listing->folder, names->items[k]).text)) {
            names->items[kept++] = names->items[k];
        }
    }
    names->count = kept;
}

static Status save_summary(Listing *listing, const Outcome *outcome, bool is_whole,
                           Report *report) {
    TRY(folder_check_held(listing->folder, report));
    drop_unwritten(listing);
    return summary_save(outcome, &listing->names, is_whole && outcome->results->finished,
                        listing->folder, report);
}

Status listing_finish(Listing *listing, const Outcome *outcome, Status status, Report *report) {
    Report repeated = {0};
    if (status == STATUS_OK) {
        status = save_summary(listing, outcome, !outcome->is_interim, report);
    } else if (listing->is_published) {
        save_summary(listing, outcome, false, &repeated);
    } else if (folder_is_held(listing->folder) && file_exists(listing->staging.path.text)) {
        report_warning(report, (Origin){0},
                       "what could be saved of this run is in %s, where the next run replaces it",
                       listing->staging.path.text);
    }
    report_free(&repeated);
    LIST_FREE(&listing->names);
    pool_free(&listing->pool);
    return status;
}
