/* A Boolean function is an AND of clauses. A clause is a half-space, and "none of them fails" is
 * 1-WTA. Each row that is off, and that no clause rules out yet, is grown into a cube that holds no
 * row that is on and can grow no further; its clause rules out that cube. */
#include "compile/methods.h"

enum { EITHER = 2 };

struct cube {
  uint8_t *at;   /* 0, 1 or EITHER */
  size_t length; /* every coordinate from here on is free */
};

/* A set of patterns is a binary tree, whose leaves all have the same depth. Branch 0 is the root,
 * so 0 also means no child. */
struct branch {
  uint32_t child[2];
  uint32_t depth;
  bool ruled_out; /* with every pattern below it */
};

static GArray *tree_new(void) {
  return g_array_set_size(g_array_new(false, true, sizeof(struct branch)), 1);
}

static struct branch *branch_at(const GArray *tree, uint32_t index) {
  return &g_array_index(tree, struct branch, index);
}

static void tree_add(GArray *tree, const uint8_t *bits, size_t width) {
  for (uint32_t i = 0, at = 0; i < width; at = branch_at(tree, at)->child[bits[i++]]) {
    if (branch_at(tree, at)->child[bits[i]]) continue;
    branch_at(tree, at)->child[bits[i]] = tree->len;
    const struct branch fresh = {.depth = i + 1};
    g_array_append_val(tree, fresh);
  }
}

static bool is_ruled_out(const GArray *tree, const uint8_t *bits, size_t width) {
  const struct branch *branch = branch_at(tree, 0);
  for (size_t i = 0; i < width && !branch->ruled_out; i++)
    branch = branch_at(tree, branch->child[bits[i]]);
  return branch->ruled_out;
}

/* Room for walking a tree: each has an entry for every depth. */
struct walk {
  uint32_t *stack, *path;
  size_t height; /* of the stack */
};

/* The next branch, from those on the stack down, whose patterns all lie in the cube; or NULL. */
static struct branch *next_inside(const GArray *tree, const struct cube *cube, struct walk *walk) {
  while (walk->height) {
    struct branch *branch = branch_at(tree, walk->stack[--walk->height]);
    if (branch->ruled_out) continue;
    if (branch->depth >= cube->length) return branch;
    for (int bit = 0; bit < 2; bit++)
      if (branch->child[bit] && cube->at[branch->depth] != !bit)
        walk->stack[walk->height++] = branch->child[bit];
  }
  return NULL;
}

/* Starts from a single pattern that is not in `on`. Frees each coordinate, from the last to the
 * first, unless the half that this adds to the cube meets `on`. That half lies below one branch. */
static void grow(struct cube *cube, const GArray *on, struct walk *walk) {
  size_t depth = 0;
  for (uint32_t at = 0; depth < cube->length && (at || !depth); depth++) {
    walk->path[depth] = at;
    at = branch_at(on, at)->child[cube->at[depth]];
  }
  cube->length = depth;
  while (depth-- > 0) {
    walk->stack[0] = branch_at(on, walk->path[depth])->child[!cube->at[depth]];
    walk->height = walk->stack[0] != 0;
    if (!next_inside(on, cube, walk)) cube->at[depth] = EITHER;
  }
}

static void rule_out(const struct cube *cube, GArray *off, struct walk *walk) {
  walk->stack[0] = 0;
  walk->height = 1;
  for (struct branch *inside; (inside = next_inside(off, cube, walk));) inside->ruled_out = true;
}

/* At least one fixed coordinate differs from the cube's. */
static void add_clause(GArray *halfspaces, const signal_id *signals, const struct cube *cube) {
  size_t fixed = 0;
  for (size_t i = 0; i < cube->length; i++) fixed += cube->at[i] != EITHER;
  struct halfspace *clause = halfspaces_add(halfspaces, fixed);
  struct term *term = clause->terms;
  slong threshold = 1;
  for (size_t i = 0; i < cube->length; i++) {
    if (cube->at[i] == EITHER) continue;
    *term++ = (struct term){RATIONAL(cube->at[i] ? -1 : 1), signals[i]};
    threshold -= cube->at[i];
  }
  fmpq_set_si(&clause->threshold, threshold, 1);
}

bool plan_clauses(struct plan *plan, const struct patterns *patterns, const uint8_t *labels,
                  signal_id signal, struct wta_error *error) {
  const size_t width = patterns->width;
  g_autoptr(GArray) on = tree_new(), off = tree_new(), halfspaces = halfspaces_new();
  for (size_t r = 0; r < patterns->rows; r++)
    if (labels[r] != WTA_DONT_CARE)
      tree_add(labels[r] == WTA_ON ? on : off, &patterns->bits[r * width], width);

  g_autofree uint8_t *coordinates = g_malloc(width + 1);
  g_autofree uint32_t *stack = g_new(uint32_t, width + 1), *path = g_new(uint32_t, width + 1);
  struct walk walk = {stack, path, 0};
  for (size_t r = 0; r < patterns->rows; r++) {
    const uint8_t *bits = &patterns->bits[r * width];
    if (labels[r] != WTA_OFF || is_ruled_out(off, bits, width)) continue;
    if (!in_time(plan->budget, error)) return false;
    struct cube cube = {memcpy(coordinates, bits, width), width};
    grow(&cube, on, &walk);
    rule_out(&cube, off, &walk);
    add_clause(halfspaces, patterns->signals, &cube);
  }
  if (!halfspaces->len) halfspaces_add(halfspaces, 0); /* a rival that never wins */
  return plan_count(plan, halfspaces, 0, signal, error);
}
