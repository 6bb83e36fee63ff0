#include "export/video.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "export/file.h"

typedef struct {
    const char *extension;
    const char *options; // for ffmpeg's output, separated by spaces
    double most_fps;
} Format;

// Players assume BT.709 colours at these sizes, and H.264 needs even sides.
#define TO_YUV "scale=out_color_matrix=bt709,format=yuv420p -colorspace bt709"
static const Format FORMATS[] = {
    {".mp4",
     "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2," TO_YUV " -c:v libx264 -preset fast -crf 18 "
     "-movflags +faststart -f mp4",
     INFINITY},
    {".webm", "-vf " TO_YUV " -c:v libvpx-vp9 -crf 28 -b:v 0 -cpu-used 4 -row-mt 1 -f webm",
     INFINITY},
    // Viewers take a delay below 2 cs as 10 cs.
    {".gif", "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none -f gif", 50},
};

enum { MAX_ARGUMENTS = 48 };

struct Video {
    Path path;
    int draft;            // open and locked, or -1
    pid_t ffmpeg;         // 0 once it has ended
    FILE *frames;         // ffmpeg's input
    int log;              // a file in memory that takes ffmpeg's messages
    double fps, file_fps; // of the frames given, and of those that are kept
    int64_t given, kept;
};

static const Format *format_of(const char *path) {
    const char *extension = strrchr(path, '.');
    for (size_t k = 0; extension && k < COUNT_OF(FORMATS); k++) {
        if (strcasecmp(extension, FORMATS[k].extension) == 0) {
            return &FORMATS[k];
        }
    }
    return NULL;
}

// In a process group of its own, ffmpeg does not see the terminal's Ctrl-C, and so finishes the
// file. Returns 0 or an errno value.
static int spawn(Video *video, char *const *arguments, int input) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, video->log, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, video->log, STDERR_FILENO);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const int error =
        posix_spawnp(&video->ffmpeg, "ffmpeg", &actions, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

// The path is one argument, and "file:" keeps it from being read as an option or a protocol.
static int start_ffmpeg(Video *video, const Format *format, int width, int height) {
    Path words = path_format("ffmpeg -loglevel error -xerror -y -f rawvideo -pixel_format bgr0 "
                             "-video_size %dx%d -framerate %.9g -i pipe:0 %s",
                             width, height, video->file_fps, format->options);
    Path target = path_format("file:%s", file_draft(video->path.text).text);
    char *arguments[MAX_ARGUMENTS] = {0};
    size_t count = 0;
    for (char *rest = words.text; rest;) {
        arguments[count++] = strsep(&rest, " ");
    }
    arguments[count] = target.text;

    int ends[2];
    close(video->log);
    video->log = memfd_create("ffmpeg", MFD_CLOEXEC);
    if (video->log < 0 || pipe2(ends, O_CLOEXEC) != 0) {
        return errno;
    }
    video->frames = fdopen(ends[1], "w");
    if (!video->frames) {
        close(ends[1]);
    }
    const int error = video->frames ? spawn(video, arguments, ends[0]) : ENOMEM;
    close(ends[0]);
    return error;
}

static Status report_ffmpeg_failure(const Video *video, Report *report) {
    char said[400] = "";
    if (pread(video->log, said, sizeof said - 1, 0) <= 0) {
        strcpy(said, "it gave no reason");
    }
    said[strcspn(said, "\n")] = '\0';
    return report_failure(report, "ffmpeg could not make %s: %s", video->path.text, said);
}

// Ends ffmpeg's input and waits for it. True if it took all of it, and succeeded.
static bool finish_ffmpeg(Video *video) {
    const bool sent = video->frames && fclose(video->frames) == 0;
    int outcome = -1;
    while (video->ffmpeg > 0 && waitpid(video->ffmpeg, &outcome, 0) < 0 && errno == EINTR) {
    }
    video->frames = NULL;
    video->ffmpeg = 0;
    return sent && outcome == 0;
}

Status video_check_name(const char *path, Report *report) {
    if (!format_of(path)) {
        return report_error(report, (Origin){0},
                            "the video '%s' has an unknown format; name it .mp4, .webm or .gif",
                            path);
    }
    return STATUS_OK;
}

// ffmpeg would find a bad place only after the first frames, or not at all. It writes into the file
// that is locked here. Some network file systems have no locks, which is no reason not to run.
static Status claim_draft(Video *video, Report *report) {
    const char *path = video->path.text;
    struct stat existing;
    if (stat(path, &existing) == 0 && S_ISDIR(existing.st_mode)) {
        return report_unwritable(report, path, EISDIR);
    }
    const Path name = file_draft(path);
    const int draft = open(name.text, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (draft < 0) {
        return report_unwritable(report, path, errno);
    }
    if ((flock(draft, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) ||
        !file_is_open_as(name.text, draft)) {
        close(draft);
        return report_failure(
            report, "another run is making the video %s; wait for it, or name another with --video",
            path);
    }
    video->draft = draft;
    return write(draft, "\n", 1) == 1 ? STATUS_OK : report_unwritable(report, path, errno);
}

static bool holds_draft(const Video *video) {
    return file_is_open_as(file_draft(video->path.text).text, video->draft);
}

static Status check_draft(const Video *video, Report *report) {
    return holds_draft(video)
               ? STATUS_OK
               : report_failure(report,
                                "%s was deleted or moved while this run was going, so "
                                "there is no video",
                                file_draft(video->path.text).text);
}

// A draft that was deleted during the run is claimed again.
Status video_start(Video *video, int width, int height, Report *report) {
    if (!holds_draft(video)) {
        close(video->draft);
        video->draft = -1;
        TRY(claim_draft(video, report));
    }
    video->given = video->kept = 0;
    const int error = start_ffmpeg(video, format_of(video->path.text), width, height);
    return error ? report_failure(report,
                                  "a video needs ffmpeg, which cannot be started: %s; install it",
                                  strerror(error))
                 : STATUS_OK;
}

Status video_add(Video *video, const Image *image, Report *report) {
    // A frame is left out if it comes before the file's next one is due.
    if ((double)video->given++ * video->file_fps < (double)video->kept * video->fps) {
        return STATUS_OK;
    }
    video->kept++;
    const size_t count = (size_t)image->width * image->height;
    if (video->frames &&
        fwrite(image->pixels, sizeof *image->pixels, count, video->frames) == count) {
        return STATUS_OK;
    }
    finish_ffmpeg(video);
    return report_ffmpeg_failure(video, report);
}

static void discard(Video *video) {
    if (video->ffmpeg > 0) {
        kill(video->ffmpeg, SIGKILL);
    }
    finish_ffmpeg(video);
    if (holds_draft(video)) {
        unlink(file_draft(video->path.text).text);
    }
    close(video->draft);
    close(video->log);
    free(video);
}

static Status complete(Video *video, Report *report) {
    return finish_ffmpeg(video) ? STATUS_OK : report_ffmpeg_failure(video, report);
}

static Status publish(Video *video, Report *report) {
    TRY(complete(video, report));
    TRY(check_draft(video, report));
    return file_publish(video->path.text, STATUS_OK, report);
}

Status video_close(Video *video, Status status, Report *report) {
    if (!video) {
        return status;
    }
    if (status == STATUS_OK) {
        status = publish(video, report);
    }
    discard(video);
    return status;
}

// Encodes one small frame, which tries everything that the real video will need.
static Status try_encoder(Video *video, Report *report) {
    enum { SIDE = 16 };
    uint32_t black[SIDE * SIDE] = {0};
    TRY(video_start(video, SIDE, SIDE, report));
    TRY(video_add(video, &(Image){.width = SIDE, .height = SIDE, .pixels = black}, report));
    return complete(video, report);
}

Status video_reserve(const char *path, double fps, Video **video, Report *report) {
    TRY(video_check_name(path, report));
    *video = malloc(sizeof **video);
    if (!*video) {
        return report_out_of_memory(report);
    }
    **video = (Video){.path = path_format("%s", path),
                      .draft = -1,
                      .log = -1,
                      .fps = fps,
                      .file_fps = fmin(fps, format_of(path)->most_fps)};
    if ((*video)->file_fps < fps) {
        report_warning(
            report, (Origin){0},
            "%s gets %g frames a second, not %g, since viewers play a faster one slowly; it keeps "
            "its duration and leaves frames out, so lower 'fps' or use .mp4 to have all",
            path, (*video)->file_fps, fps);
    }
    TRY(claim_draft(*video, report));
    return try_encoder(*video, report);
}

Status video_check(const char *path, double fps, Report *report) {
    Video *video = NULL;
    const Status status = video_reserve(path, fps, &video, report);
    video_close(video, STATUS_FAILED, report);
    return status;
}
