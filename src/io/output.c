/* A new version is written beside the file and renamed over it. It is streamed, since a proof may
 * be larger than memory. */
#include "wta/output.h"

#include "model/base.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

struct wta_output {
  FILE *stream;
  char *name;           /* as the user gave it */
  char *target, *draft; /* both NULL when writing in place */
};

static bool cannot_write(const char *path, int cause, struct wta_error *error) {
  error_set(error, WTA_ERROR_SYSTEM, "%s: cannot write: %s",
            strcmp(path, "-") != 0 ? path : "standard output", g_strerror(cause ? cause : EIO));
  return false;
}

/* The file that `path` leads to, so that a symbolic link stays one. */
static char *resolve(const char *path) {
  char *real = realpath(path, NULL);
  return real ? real : g_strdup(path);
}

static bool is_stdout(const char *path) {
  return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

/* Whatever file is behind it was opened by the caller, who may be appending to it. */
static bool is_descriptor(const char *path) {
  return strcmp(path, "/dev/stderr") == 0 || g_str_has_prefix(path, "/dev/fd/") ||
         g_str_has_prefix(path, "/proc/self/fd/");
}

bool wta_output_possible(const char *path, struct wta_error *error) {
  if (is_stdout(path)) return true;
  if (!*path) return REFUSE(error, "the name of an output file is empty");
  struct stat status;
  if (stat(path, &status) == 0) {
    if (S_ISDIR(status.st_mode)) return cannot_write(path, EISDIR, error);
    if (access(path, W_OK) != 0) return cannot_write(path, errno, error);
    if (!S_ISREG(status.st_mode) || is_descriptor(path)) return true;
  }
  g_autofree char *target = resolve(path), *directory = g_path_get_dirname(target);
  return access(directory, W_OK | X_OK) == 0 || cannot_write(path, errno, error);
}

static FILE *open_stream(struct wta_output *output) {
  if (is_stdout(output->name)) return stdout;
  if (is_descriptor(output->name)) return fopen(output->name, "a");
  struct stat status;
  const bool exists = stat(output->name, &status) == 0;
  if (exists && !S_ISREG(status.st_mode)) return fopen(output->name, "w");
  output->target = resolve(output->name);
  output->draft = g_strconcat(output->target, ".part-XXXXXX", NULL);
  const int file = g_mkstemp_full(output->draft, O_WRONLY | O_CLOEXEC, 0666);
  if (file < 0) return NULL;
  if (exists) fchmod(file, status.st_mode & 0777);
  return fdopen(file, "w");
}

static void release(struct wta_output *output) {
  g_free(output->name);
  g_free(output->target);
  g_free(output->draft);
  g_free(output);
}

struct wta_output *wta_output_open(const char *path, struct wta_error *error) {
  if (!wta_output_possible(path, error)) return NULL;
  struct wta_output *output = g_new0(struct wta_output, 1);
  output->name = g_strdup(path);
  output->stream = open_stream(output);
  if (output->stream) return output;
  cannot_write(path, errno, error);
  release(output);
  return NULL;
}

FILE *wta_output_stream(struct wta_output *output) { return output->stream; }

bool wta_output_commit(struct wta_output *output, struct wta_error *error) {
  bool written = fflush(output->stream) == 0 && !ferror(output->stream);
  /* An old version is given up only once the new one is on the disk. */
  if (written && output->draft && access(output->target, F_OK) == 0)
    written = fsync(fileno(output->stream)) == 0;
  if (output->stream != stdout) written &= fclose(output->stream) == 0;
  if (written && output->draft) written = rename(output->draft, output->target) == 0;
  if (!written) {
    cannot_write(output->name, errno, error);
    if (output->draft) unlink(output->draft);
  }
  release(output);
  return written;
}

void wta_output_abandon(struct wta_output *output) {
  if (!output) return;
  if (output->stream != stdout) fclose(output->stream);
  if (output->draft) unlink(output->draft);
  release(output);
}
