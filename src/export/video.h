// MP4, WebM and GIF files, encoded by the ffmpeg program. The caller must ignore SIGPIPE.
#pragma once

#include "core/report.h"
#include "render/image.h"

typedef struct Video Video;

// Checks only that the extension names a format.
Status video_check_name(const char *path, Report *report);
// Finds out before a run whether the video can be made: the extension, the folder, ffmpeg and its
// encoder. It warns if the format cannot take the rate, and leaves nothing behind.
Status video_check(const char *path, double fps, Report *report);

// The extension chooses the format. MP4 gains a row or column where a size is odd, and GIF leaves
// out frames above 50 a second.
Status video_open(const char *path, int width, int height, double fps, Video **video,
                  Report *report);
// The image has the video's size.
Status video_add(Video *video, const Image *image, Report *report);
// Frees the video, which may be NULL. The file appears if `status` is STATUS_OK and ffmpeg
// succeeded. Returns the status so far.
Status video_close(Video *video, Status status, Report *report);
