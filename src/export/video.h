// MP4, WebM and GIF files, encoded by the ffmpeg program. The caller must ignore SIGPIPE.
#pragma once

#include "core/report.h"
#include "render/image.h"

typedef struct Video Video;

// Checks only that the extension names a format.
Status video_check_name(const char *path, Report *report);
// Claims the file, so that no other run can write it, and finds out whether the video can be made:
// the extension, the folder, ffmpeg and its encoder. It warns if the format cannot take the rate.
// Call video_close whatever the status.
Status video_reserve(const char *path, double fps, Video **video, Report *report);
// The same checks, which leave nothing behind.
Status video_check(const char *path, double fps, Report *report);

// Begins a reserved video. The extension chooses the format. MP4 gains a row or column where a size
// is odd, and GIF leaves out frames above 50 a second.
Status video_start(Video *video, int width, int height, Report *report);
// The image has the video's size.
Status video_add(Video *video, const Image *image, Report *report);
// Frees the video, which may be NULL. The file appears if `status` is STATUS_OK and ffmpeg
// succeeded; a video that was never started needs another status. Returns the status so far.
Status video_close(Video *video, Status status, Report *report);
