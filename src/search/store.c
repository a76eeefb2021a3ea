#include "search/store.h"

#include "search/point.h"
#include "search/proof.h"
#include "search/spell.h"
#include "wta/output.h"

#include <errno.h>
#include <unistd.h>

#define FORMAT "wta-checkpoint 1\n"
enum { NAME_LENGTH = 32, SEAL_LENGTH = 33, SAVE_ATTEMPTS = 5 };

struct store {
  const struct question *question;
  char *directory, *statement; /* the statement's digest */
  FILE *spool;                 /* without a directory */
};

static bool system_error(const char *path, const char *action, struct wta_error *error) {
  error_set(error, WTA_ERROR_SYSTEM, "%s: cannot %s: %s", path, action, g_strerror(errno));
  return false;
}

static char *digest(const GString *text) {
  char *hex = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, (gssize)text->len);
  hex[NAME_LENGTH] = '\0';
  return hex;
}

static char *path_of(const struct store *store, const char *name, const char *suffix) {
  return g_strconcat(store->directory, "/", name, suffix, NULL);
}

static bool exists(const struct store *store, const char *name, const char *suffix) {
  g_autofree char *path = path_of(store, name, suffix);
  return g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool try_to_save(const char *path, const GString *text, bool sealed,
                        struct wta_error *error) {
  struct wta_output *output = wta_output_open(path, error);
  if (!output) return false;
  fwrite(text->str, 1, text->len, wta_output_stream(output));
  if (sealed) {
    g_autofree char *seal =
        g_compute_checksum_for_string(G_CHECKSUM_MD5, text->str, (gssize)text->len);
    fprintf(wta_output_stream(output), "%s\n", seal);
  }
  return wta_output_commit(output, error);
}

/* A run that starts meanwhile cannot tell our draft from a dead one, and removes it. */
static bool save(const char *path, const GString *text, bool sealed, struct wta_error *error) {
  for (int attempt = 0; attempt < SAVE_ATTEMPTS; attempt++)
    if (try_to_save(path, text, sealed, error)) return true;
  return false;
}

static void remove_drafts(const struct store *store) {
  g_autoptr(GRegex) draft = g_regex_new(
      "^([0-9a-f]{32}\\.(refuted|split|fits|circuit)|jobs|jobs\\.names|problem)\\.part-\\w{6}$",
      G_REGEX_RAW, 0, NULL);
  g_autoptr(GDir) directory = g_dir_open(store->directory, 0, NULL);
  for (const char *name = NULL; directory && (name = g_dir_read_name(directory));) {
    if (!g_regex_match(draft, name, 0, NULL)) continue;
    g_autofree char *path = path_of(store, name, "");
    unlink(path);
  }
}

/* The text before the checksum, or NULL. */
static char *load(const struct store *store, const char *name, const char *suffix, size_t *size) {
  if (!store->directory) return NULL;
  g_autofree char *path = path_of(store, name, suffix), *text = NULL;
  if (!g_file_get_contents(path, &text, size, NULL) || *size < SEAL_LENGTH) return NULL;
  *size -= SEAL_LENGTH;
  g_autofree char *seal = g_compute_checksum_for_string(G_CHECKSUM_MD5, text, (gssize)*size);
  if (memcmp(seal, text + *size, SEAL_LENGTH - 1) != 0) return NULL;
  text[*size] = '\0';
  return g_steal_pointer(&text);
}

static char **load_words(const struct store *store, const char *name, const char *suffix) {
  size_t size = 0;
  g_autofree char *text = load(store, name, suffix, &size);
  return text ? g_strsplit(g_strstrip(text), " ", 0) : NULL;
}

/* A directory serves one problem, which its file "problem" names. */
static bool claim_directory(const struct store *store, bool for_job, struct wta_error *error) {
  if (for_job && !exists(store, "problem", ""))
    return REFUSE(error, "%s is not a checkpoint; --split makes one, with a list of jobs",
                  store->directory);
  if (exists(store, "jobs", "") && !exists(store, "jobs", ".names") &&
      !exists(store, "problem", ""))
    return REFUSE(
        error,
        "%s is not a checkpoint, and its file 'jobs' would be replaced; use another directory",
        store->directory);
  if (g_mkdir_with_parents(store->directory, 0777) != 0)
    return system_error(store->directory, "make the directory", error);
  g_autofree char *path = path_of(store, "problem", ""), *old = NULL;
  g_autofree char *description = wta_problem_describe(store->question->problem);
  g_autoptr(GString) text = g_string_new(FORMAT);
  g_string_append_printf(text, "%s\n", store->statement);
  const size_t identity = text->len;
  g_string_append_printf(text, "%s\n", description);
  size_t size = 0;
  /* One that is cut short can be claimed safely, since each cube's name covers the problem. */
  if (!g_file_get_contents(path, &old, &size, NULL) ||
      (size < identity && g_str_has_prefix(text->str, old)))
    return save(path, text, false, error);
  if (!g_str_has_prefix(old, FORMAT))
    return REFUSE(error, "%s: this is not a checkpoint that this version can read", path);
  if (strncmp(old, text->str, identity) == 0) return true;
  return REFUSE(error, "%s holds the checkpoint of another problem (%s); use another directory",
                store->directory, g_strstrip(old + MIN(identity, size)));
}

struct store *store_open(const struct question *question, const char *directory, bool for_job,
                         struct wta_error *error) {
  struct store *store = g_new(struct store, 1);
  *store = (struct store){question, g_strdup(directory), NULL, NULL};
  bool opened = false;
  if (directory) {
    g_autoptr(GString) statement = g_string_new(NULL);
    statement_print(question->problem, statement);
    store->statement = digest(statement);
    opened = claim_directory(store, for_job, error);
    if (opened && !for_job) remove_drafts(store);
  } else {
    g_autofree char *path = NULL;
    const int file = g_file_open_tmp("wta-XXXXXX", &path, NULL);
    opened = (file >= 0 && unlink(path) == 0 && (store->spool = fdopen(file, "w+"))) ||
             system_error(g_get_tmp_dir(), "make a temporary file", error);
  }
  if (!opened) g_clear_pointer(&store, store_close);
  return store;
}

void store_close(struct store *store) {
  if (!store) return;
  if (store->spool) fclose(store->spool);
  g_free(store->directory);
  g_free(store->statement);
  g_free(store);
}

static void put_atom(GString *text, struct atom atom) {
  g_string_append_printf(text, " %u %u %u %u", atom.kind, atom.gate, atom.a, atom.b);
}

void store_name(const struct store *store, struct cube *cube) {
  if (!store->directory) return;
  g_autoptr(GString) text = g_string_new(store->statement);
  for (const struct case_node *node = cube->node; node->parent; node = node->parent)
    step_print(node->step, g_string_append_c(text, ','));
  g_autoptr(GArray) literals = cube_literals(cube);
  for (size_t i = 0; i < literals->len; i++) {
    put_atom(text, g_array_index(literals, struct literal, i).atom);
    put_integer(text, g_array_index(literals, struct literal, i).holds);
  }
  cube->name = digest(text);
}

static bool save_fact(const struct store *store, const char *name, const char *suffix,
                      const GString *text, struct wta_error *error) {
  if (!store->directory) return true;
  g_autofree char *path = path_of(store, name, suffix);
  return save(path, text, true, error);
}

bool store_save_refutation(struct store *store, struct cube *cube, GString *text,
                           struct wta_error *error) {
  if (store->directory) return save_fact(store, cube->name, ".refuted", text, error);
  flockfile(store->spool);
  cube->offset = ftello(store->spool);
  cube->size = (int64_t)text->len;
  const bool written =
      fwrite(text->str, 1, text->len, store->spool) == text->len && fflush(store->spool) == 0;
  funlockfile(store->spool);
  return written || system_error(g_get_tmp_dir(), "write a temporary file", error);
}

bool store_save_split(const struct store *store, const struct cube *cube, struct atom atom,
                      const GArray *points, struct wta_error *error) {
  g_autoptr(GString) text = g_string_new(NULL);
  put_atom(text, atom);
  for (size_t i = 0; i < points->len; i++) put_integer(text, g_array_index(points, uint32_t, i));
  return save_fact(store, cube->name, ".split", g_string_append_c(text, '\n'), error);
}

static void put_weights(GString *text, const fmpz_mat_t weights) {
  for (slong g = 0; g < weights->r; g++)
    for (slong j = 0; j < weights->c; j++)
      put_rational(text, &(fmpq){*fmpz_mat_entry(weights, g, j), 1});
  g_string_append_c(text, '\n');
}

bool store_save_fit(const struct store *store, const struct case_node *node,
                    const fmpz_mat_t weights, struct wta_error *error) {
  g_autoptr(GString) text = g_string_new(NULL);
  put_weights(text, weights);
  return save_fact(store, node->root->name, ".fits", text, error);
}

static char *name_of_circuit(const struct store *store, size_t gates) {
  g_autoptr(GString) text = g_string_new(store->statement);
  put_integer(text, (int64_t)gates);
  return digest(text);
}

bool store_save_circuit(const struct store *store, size_t gates, const struct plan *plan,
                        const fmpz_mat_t weights, struct wta_error *error) {
  g_autofree char *name = name_of_circuit(store, gates);
  g_autoptr(GString) text = g_string_new(NULL);
  put_integer(text, (int64_t)plan->size);
  for (const struct plan_gate *gate = plan->gates; gate < plan->gates + plan->size; gate++)
    g_string_append_printf(text, " %" G_GUINT64_FORMAT " %d %d", gate->outputs, gate->layer,
                           gate->given);
  put_weights(text, weights);
  return save_fact(store, name, ".circuit", text, error);
}

bool store_has_refutation(const struct store *store, const struct cube *cube) {
  if (!cube->in_job && !exists(store, cube->name, ".split"))
    return exists(store, cube->name, ".refuted");
  size_t size = 0;
  g_autofree char *text = load(store, cube->name, ".refuted", &size);
  return text;
}

GArray *store_load_split(const struct store *store, const struct cube *cube, struct atom *atom) {
  g_auto(GStrv) words = load_words(store, cube->name, ".split");
  if (!words || g_strv_length(words) < 4) return NULL;
  GArray *numbers = g_array_new(false, false, sizeof(uint32_t));
  for (char **word = words; *word; word++)
    g_array_append_val(numbers, (uint32_t){(uint32_t)g_ascii_strtoull(*word, NULL, 10)});
  memcpy(atom, numbers->data, sizeof *atom);
  return g_array_remove_range(numbers, 0, 4);
}

static bool read_weights(char **words, fmpz_mat_t weights) {
  bool read = g_strv_length(words) == weights->r * weights->c;
  for (slong i = 0; read && i < weights->r * weights->c; i++)
    read = fmpz_set_str(fmpz_mat_entry(weights, i / weights->c, i % weights->c), words[i], 10) == 0;
  return read;
}

bool store_load_fit(const struct store *store, const struct case_node *node, fmpz_mat_t weights) {
  g_auto(GStrv) words = load_words(store, node->root->name, ".fits");
  return words && read_weights(words, weights);
}

bool store_load_circuit(const struct store *store, size_t gates, struct plan *plan,
                        fmpz_mat_t weights) {
  g_autofree char *name = name_of_circuit(store, gates);
  g_auto(GStrv) words = load_words(store, name, ".circuit");
  if (!words || !*words) return false;
  *plan = (struct plan){.size = g_ascii_strtoull(*words, NULL, 10)};
  if (plan->size > MAX_GATES || g_strv_length(words) <= 3 * plan->size) return false;
  char **word = words + 1;
  for (size_t g = 0; g < plan->size; g++, word += 3) {
    plan->gates[g] =
        (struct plan_gate){g_ascii_strtoull(word[0], NULL, 10),
                           (uint8_t)g_ascii_strtoull(word[1], NULL, 10), *word[2] == '1'};
    plan->placed |= plan->gates[g].outputs;
  }
  fmpz_mat_init(weights, plan->size, store->question->inputs + 1 + plan->size);
  if (read_weights(word, weights)) return true;
  fmpz_mat_clear(weights);
  return false;
}

bool store_copy_refutation(const struct store *store, const struct cube *cube, FILE *stream,
                           struct wta_error *error) {
  size_t size = cube->size;
  g_autofree char *text =
      store->spool ? g_malloc(size) : load(store, cube->name, ".refuted", &size);
  if (!text)
    return REFUSE(error, "%s/%s.refuted has changed during the search; run it again",
                  store->directory, cube->name);
  if (store->spool && pread(fileno(store->spool), text, size, cube->offset) != cube->size)
    return system_error(g_get_tmp_dir(), "read a temporary file", error);
  fwrite(text, 1, size, stream);
  return true;
}

bool store_save_jobs(const struct store *store, const GPtrArray *cubes, struct wta_error *error) {
  g_autoptr(GString) names = g_string_new(NULL), numbers = g_string_new(NULL);
  for (size_t i = 0; i < cubes->len; i++) {
    g_string_append_printf(names, " %s", ((const struct cube *)g_ptr_array_index(cubes, i))->name);
    g_string_append_printf(numbers, "%zu\n", i + 1);
  }
  g_autofree char *path = path_of(store, "jobs", "");
  return save_fact(store, "jobs", ".names", g_string_append_c(names, '\n'), error) &&
         save(path, numbers, false, error);
}

char *store_load_job(const struct store *store, size_t job, struct wta_error *error) {
  g_auto(GStrv) names = load_words(store, "jobs", ".names");
  if (names && job <= g_strv_length(names)) return g_strdup(names[job - 1]);
  if (names)
    error_set(error, WTA_ERROR_INPUT, "there is no job %zu: %s lists %u; --split makes a new list",
              job, store->directory, g_strv_length(names));
  else
    error_set(error, WTA_ERROR_INPUT, "%s/jobs.names is missing or damaged; --split makes it",
              store->directory);
  return NULL;
}
