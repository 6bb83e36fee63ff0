// libfdtd: runs the scenarios of the fdtd program inside your own.
//
// A handle belongs to one thread at a time, and different handles may work at once. The library
// prints nothing and never exits, and only fdtd_run writes files. Text is UTF-8, and numbers are in
// SI units. No pointer may be NULL unless that is said. Later versions only add to this header.
#ifndef FDTD_H
#define FDTD_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// A scenario, its run, and the messages about both.
typedef struct Fdtd Fdtd;
// A copy of numbers that were read from a run. It may outlive the handle.
typedef struct FdtdArray FdtdArray;

// What the functions of type int return. A message says why a call did not give FDTD_OK.
enum { FDTD_OK = 0, FDTD_FAILED = 1, FDTD_BAD_INPUT = 2 };
// What fdtd_run returns when its caller has stopped it.
enum { FDTD_INTERRUPTED = 3 };
// The severities of messages.
enum { FDTD_NOTE = 0, FDTD_WARNING = 1, FDTD_ERROR = 2 };

// "MAJOR.MINOR.PATCH"
const char *fdtd_version(void);

// NULL if memory ran out.
Fdtd *fdtd_create(void);
// Accepts NULL.
void fdtd_free(Fdtd *fdtd);

// The oldest message not yet taken, as one line without its end, or NULL if there is none. It holds
// until the next call with this handle. `severity` may be NULL.
const char *fdtd_next_message(Fdtd *fdtd, int *severity);

// Setting up

// Reads and checks a scenario, with the overrides given so far. If it is accepted, it replaces the
// handle's scenario and ends its run.
int fdtd_load_file(Fdtd *fdtd, const char *path);
// The same, as if the file at `path` held `text`. Messages name that path, and the scenario's own
// paths count from its folder. It may be NULL.
int fdtd_load_text(Fdtd *fdtd, const char *text, const char *path);

// The loaded scenario as lines of "[shape rod]" and "radius=2 um", without comments and quotes.
// Sections, keys and choices are spelled as in the reference. Free it with the second call.
int fdtd_read_keys(Fdtd *fdtd, char **keys);
void fdtd_keys_free(char *keys);
// The same for loaded scenarios that give the same results, however they are written, and wherever
// their files lie. 0 if none is loaded.
uint64_t fdtd_fingerprint(const Fdtd *fdtd);

// Overrides a key as --set does: "params.gap=200nm". The next load or start checks and applies it.
// A later one wins. They last until NULL is given, which withdraws them all.
int fdtd_override(Fdtd *fdtd, const char *assignment);

// Sets an option for the next start, as the program's flag of that name does:
//   "device"   "auto", "cpu", "gpu", "gpu:N", or "gpu:N,M,..." to split the run among those GPUs
//   "parts"    into how many the run is split; by default 1, or one for each GPU of such a list
//   "threads"  how many work on the CPU; all cores by default
//   "kernels"  "tuned" or "plain"
// These bear on fdtd_run alone:
//   "output"     the folder; by default that of [output], or else output/NAME
//   "temporary"  a folder in place of output/NAME, unless checkpoints are kept or resumed
//   "frames"     how many PNG frames to export
//   "video"      an .mp4, .webm or .gif file to export
//   "resume", "extrapolate", "converge"  "on" or "off"
int fdtd_set_option(Fdtd *fdtd, const char *name, const char *value);

// Running a whole job

// Tells how far an activity such as "running" is, from 0 to 1, and stops the job unless it returns
// 0. It may be called on any thread, on one at a time, and may take the handle's messages.
typedef int FdtdProgress(void *context, const char *activity, double share);

// Ends any earlier run, and does what the program does with --headless: it makes the run or the
// sweep, and writes the output folder. A job that is stopped leaves a checkpoint there, unless
// the folder is temporary. `callback` may be NULL. Afterwards the handle has no run.
int fdtd_run(Fdtd *fdtd, FdtdProgress *callback, void *context);
// The paths of the last job's folder and video, or NULL.
const char *fdtd_output_folder(const Fdtd *fdtd);
const char *fdtd_output_video(const Fdtd *fdtd);

// Running step by step

// Ends any earlier run, and builds the scenario on its device, at step 0.
int fdtd_start(Fdtd *fdtd);
// Takes `steps` steps, or fewer if the scenario's stop comes first. Called after the stop, it plays
// on and leaves the results as they are. No number depends on how steps are divided among calls.
int fdtd_advance(Fdtd *fdtd, int64_t steps);
// Advances to the stop.
int fdtd_finish(Fdtd *fdtd);

// These four give 0 or NULL while there is no run.
int64_t fdtd_steps_taken(const Fdtd *fdtd);
double fdtd_time_step(const Fdtd *fdtd);
// From 0 to 1; an estimate with `time = auto`.
double fdtd_progress(const Fdtd *fdtd);
// NULL before the stop, then a constant word such as "decay": `stopped_by` of summary.json.
const char *fdtd_stopped_by(const Fdtd *fdtd);

// Reading. Free each array. After a failure, *array is NULL.

// A component as it is now, "ex" to "hz", over the domain without its PML: [y][x] or [z][y][x].
int fdtd_read_field(Fdtd *fdtd, const char *component, FdtdArray **array);
// The grid's lines along "x", "y" or "z", from one edge of the domain to the other. Their positions
// are both the values and the coordinates.
int fdtd_read_grid(Fdtd *fdtd, const char *axis, FdtdArray **array);
// What a monitor has measured so far. `result` is the name of its CSV file without the extension,
// and `column` a header in it. The columns "ex" to "hz" of a field monitor are its complex maps:
// [frequency][y][x] or [frequency][z][y][x].
int fdtd_read_result(Fdtd *fdtd, const char *result, const char *column, FdtdArray **array);
// The names of the results, and of one result's columns and then its maps. `index` counts from 0,
// and past the last *name is NULL. A name holds until the run advances or ends.
int fdtd_result_name(Fdtd *fdtd, size_t index, const char **name);
int fdtd_column_name(Fdtd *fdtd, const char *result, size_t index, const char **name);
// What the program would write into "summary.json", a result's plot "RESULT.png", the Touchstone
// file "ports.sNp" (with the letter N), or "geometry.png", which needs no run. The bytes hold until
// the next file is read.
int fdtd_read_file(Fdtd *fdtd, const char *name, const char **bytes, size_t *size);

// Draws the fields as they are now, in the style of the scenario's [view]. Writes 3 x width x
// height bytes: red, green and blue, in rows from the top. Each side has from 16 to 8192 pixels.
int fdtd_draw(Fdtd *fdtd, int width, int height, uint8_t *pixels);

size_t fdtd_array_rank(const FdtdArray *array);
// Dimensions count from 0, the slowest. Past the last, the length is 1 and the coordinates NULL.
size_t fdtd_array_length(const FdtdArray *array, size_t dimension);
// A place, time or frequency for each index along the dimension. They need not be evenly spaced.
const double *fdtd_array_coordinates(const FdtdArray *array, size_t dimension);
// The name of those coordinates in the output files, such as "frequency_hz" or "x_m".
const char *fdtd_array_dimension(const FdtdArray *array, size_t dimension);
// Of the values, such as "V/m" or "dB"; "" if they have none.
const char *fdtd_array_unit(const FdtdArray *array);
// The values, or their real parts, with the last dimension running fastest.
const double *fdtd_array_values(const FdtdArray *array);
// NULL unless the values are complex.
const double *fdtd_array_imaginary(const FdtdArray *array);
// Accepts NULL.
void fdtd_array_free(FdtdArray *array);

// Gradients of an objective by the densities of `design` shapes

// One stage of a loaded design, as [x][y]: its "densities", those "filtered", or the projected
// "pattern" that pictures show, which has more points.
int fdtd_read_design(Fdtd *fdtd, const char *design, const char *stage, FdtdArray **array);
// Its keys of those names. A length that it lacks is 0.
int fdtd_design_lengths(Fdtd *fdtd, const char *design, double center[3], double size[3],
                        double *feature);
// Ends any run, and makes later ones keep the fields in the designs. `monitors` names those on
// which objectives may depend, as in "ports, focus"; "" stands for all, and NULL turns gradients
// off.
int fdtd_prepare_gradient(Fdtd *fdtd, const char *monitors);
// After the stop: the objective's derivatives by the `count` values that fdtd_read_result gives,
// and by their imaginary parts unless that is NULL. All must be set before the adjoint run begins.
int fdtd_set_sensitivity(Fdtd *fdtd, const char *result, const char *column, size_t count,
                         const double *real, const double *imaginary);
// Forgets them and the adjoint run, so that the forward run can serve another objective.
int fdtd_clear_sensitivities(Fdtd *fdtd);
// Takes up to `steps` steps of the adjoint run. *progress is 1 once that has stopped.
int fdtd_advance_adjoint(Fdtd *fdtd, int64_t steps, double *progress);
// Finishes the adjoint run, and gives the derivatives by a design's densities, as [x][y].
// `by_filtered` is NULL, or those of a further term by the filtered densities, such as a penalty.
int fdtd_read_gradient(Fdtd *fdtd, const char *design, const double *by_filtered,
                       FdtdArray **array);

#ifdef __cplusplus
}
#endif

#endif
