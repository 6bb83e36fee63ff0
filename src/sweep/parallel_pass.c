#include "sweep/parallel_pass.h"

#include "core/c_locale.h"

static Status make(const Journal *journal, const ParallelPass *pass, size_t run, Bytes *product,
                   Report *report) {
    RunRecord record = {0};
    Status status = journal_read(journal, run, pass->part, &record, report);
    if (status == STATUS_OK) {
        status = pass->make(pass->context, run, &record, product, report);
    }
    run_record_free(&record);
    return status;
}

Status parallel_pass_run(const Journal *journal, ParallelPass pass, Report *report) {
    _Atomic Status so_far = STATUS_OK;
#pragma omp parallel for ordered schedule(dynamic) num_threads(journal_readers(journal))
    for (size_t run = 0; run < journal->scenario->sweep.values.count; run++) {
        if (!journal_has(journal, run) || so_far != STATUS_OK) {
            continue;
        }
        locale_t hosts = locale_enter();
        Report messages = {0};
        Bytes product = {0};
        const Status made = make(journal, &pass, run, &product, &messages);
#pragma omp ordered
        if (so_far == STATUS_OK) {
            report_move(&messages, report);
            so_far = made == STATUS_OK ? pass.take(pass.context, run, product, report) : made;
        }
        free(product.bytes);
        report_free(&messages);
        locale_leave(hosts, STATUS_OK);
    }
    return so_far;
}
