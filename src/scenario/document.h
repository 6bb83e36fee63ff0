// A scenario's text as sections of keys and values, none of them understood yet.
#pragma once

#include "core/pool.h"
#include "scenario/keys.h"
#include "scenario/mistakes.h"
#include "scenario/scenario.h"

// Offsets into the text.
typedef struct {
    size_t from, to;
} TextSpan;

typedef enum { ENTRY_AS_WRITTEN, ENTRY_CHANGED, ENTRY_REMOVED, ENTRY_ADDED } EntryState;

typedef struct {
    const char *key, *value;
    Origin origin;
    EntryState state;
    TextSpan lines, value_span; // empty for an added entry
} Entry;

typedef struct {
    SectionKind kind;
    const char *name; // "" for a section that takes none
    Origin origin;
    LIST(Entry) entries;
    size_t end;   // the offset after the line of its last key
    bool added;   // by an override
    bool damaged; // one of its lines was unreadable, so a key that seems missing may not be
} Block;

// Starts zeroed.
typedef struct {
    LIST(Block) blocks;
    NameIndex by_name[SECTION_KIND_COUNT];
    size_t counts[SECTION_KIND_COUNT];
    Pool pool;
} Document;

// False if it gave up before the end of the text.
bool document_read(Document *document, const char *path, const char *text, Mistakes *mistakes);
// NULL if there is none.
Block *document_find(const Document *document, SectionKind kind, const char *name);
// NULL after a mistake. The name must outlive the document.
Block *document_add(Document *document, SectionKind kind, const char *name, Origin origin,
                    Mistakes *mistakes);
// False after a mistake.
bool document_kind(const char *word, Origin origin, SectionKind *kind, Mistakes *mistakes);
void document_free(Document *document);

// "[shape rod]"
Phrase block_title(const Block *block);
// The entry for a key, under any of its names, or NULL.
Entry *block_find(const Block *block, const char *key);
// The value of `type`, as the key table spells it. NULL if it is missing or unknown.
const char *block_type(const Block *block);
