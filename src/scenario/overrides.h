// Changes to a document from outside its file, as `--set` makes them.
#pragma once

#include "scenario/document.h"

// An override also removes the keys that it stands instead of, and an empty value removes its own.
// `lasting` owns the names of the overrides' origins.
void overrides_apply(Document *document, Overrides overrides, Pool *lasting, Mistakes *mistakes);
