// How one run's files take the place of the last one's, so that a folder never holds some of each.
// The numbers are written into the subfolder new.part. Once they are complete, the earlier run's
// files go and they move up. The pictures follow, and only then does summary.json say `finished`.
#pragma once

#include "export/summary.h"

struct Listing {
    const Folder *folder;
    Folder staging, earlier; // new.part and old.part
    bool was_used;           // the folder, by an earlier run
    bool is_published;
    FileNames names;
    Pool pool;
};

// Changes nothing on the disk.
Listing listing_of(const Folder *folder);

// Before frames are written as the run goes: the earlier run's results move into old.part.
Status listing_set_aside(const Listing *listing, const Scenario *scenario, Report *report);
// Undoes that after a run that has left no results and no checkpoint. That run's frames go into
// new.part.
void listing_put_back(const Listing *listing, const Scenario *scenario, Report *report);

// Starts an empty list. End it with listing_finish whatever the status.
Status listing_begin(Listing *listing, Report *report);
// Lists the file STEM.EXTENSION, and gives the path at which to write it before listing_publish.
Path listing_add(Listing *listing, const char *stem, const char *extension);
// Lists the picture STEM.png, which is written at listing_picture after listing_publish.
void listing_add_picture(Listing *listing, const char *stem);
Path listing_picture(const Listing *listing, const char *stem);

// These two take the status so far, and return it. After a failure, an earlier run's results stay.
Status listing_publish(Listing *listing, const Outcome *outcome, Status status, Report *report);
Status listing_finish(Listing *listing, const Outcome *outcome, Status status, Report *report);
