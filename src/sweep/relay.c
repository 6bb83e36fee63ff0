#include "sweep/relay.h"

static Status make(const Journal *journal, const Relay *relay, size_t run, Parcel *product,
                   Report *report) {
    Finding finding = {0};
    Status status = journal_read(journal, run, relay->detail, &finding, report);
    if (status == STATUS_OK) {
        status = relay->make(relay->context, run, &finding, product, report);
    }
    finding_free(&finding);
    return status;
}

Status relay_run(const Journal *journal, Relay relay, Report *report) {
    _Atomic Status so_far = STATUS_OK;
#pragma omp parallel for ordered schedule(dynamic) num_threads(journal_readers(journal))
    for (size_t run = 0; run < journal->scenario->sweep.values.count; run++) {
        if (!journal_has(journal, run) || so_far != STATUS_OK) {
            continue;
        }
        Report messages = {0};
        Parcel product = {0};
        const Status made = make(journal, &relay, run, &product, &messages);
#pragma omp ordered
        if (so_far == STATUS_OK) {
            report_move(&messages, report);
            so_far = made == STATUS_OK ? relay.take(relay.context, run, product, report) : made;
        }
        free(product.bytes);
        report_free(&messages);
    }
    return so_far;
}
