/* A driver for the Boehm-Demers-Weiser collector, in incremental mode:
 *   cc -O2 -o boehm driver.c -lgc && oblige drive -- ./boehm
 * The collector is conservative: a stale word may keep garbage alive. So it
 * promises safety only, unless an argument gives another value for "collects". */
#include <gc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct object {
  struct object *fields[4];
  long id;
} object;

static object *roots[8];
static const char *separator;

static void report(void *freed, void *unused) {
  (void)unused;
  printf("%s%ld", separator, ((object *)freed)->id);
  separator = ",";
}

/* The number after a key of the request, or -1 for null. */
static long member(const char *line, const char *key) {
  const char *value = strstr(line, key) + strlen(key);
  return *value == 'n' ? -1 : atol(value);
}

#define OP(name) strstr(line, "\"op\":\"" name "\"")
#define GET(key) member(line, "\"" key "\":")

static void serve(const char *line, const char *collects) {
  if (OP("hello")) {
    printf("\"protocol\":1,\"name\":\"Boehm %d.%d\",\"collects\":%s,", GC_VERSION_MAJOR, GC_VERSION_MINOR, collects);
  } else if (OP("reset")) {
    memset(roots, 0, sizeof roots);
  } else if (OP("new")) {
    object *fresh = roots[GET("root")] = GC_NEW(object);
    fresh->id = GET("id");
    /* Ordered finalisers never run on a cycle. */
    GC_REGISTER_FINALIZER_NO_ORDER(fresh, report, NULL, NULL, NULL);
  } else if (OP("store")) {
    object *value = GET("value") < 0 ? NULL : roots[GET("value")];
    GC_PTR_STORE_AND_DIRTY(&roots[GET("root")]->fields[GET("field")], value);
  } else if (OP("load")) {
    object *loaded = roots[GET("into")] = roots[GET("root")]->fields[GET("field")];
    if (loaded) printf("\"id\":%ld,", loaded->id);
    else printf("\"id\":null,");
  } else if (OP("drop")) {
    roots[GET("root")] = NULL;
  } else if (OP("step")) {
    GC_start_incremental_collection();
    GC_collect_a_little();
  } else if (OP("collect")) {
    GC_gcollect();
  }
}

int main(int argc, char **argv) {
  GC_set_finalize_on_demand(1);
  GC_set_manual_vdb_allowed(1);
  GC_INIT();
  GC_enable_incremental();
  GC_set_rate(1);
  for (char line[128]; fgets(line, sizeof line, stdin); fflush(stdout)) {
    printf("{");
    serve(line, argc > 1 ? argv[1] : "0");
    printf("\"freed\":[");
    separator = "";
    GC_invoke_finalizers();
    puts("]}");
  }
}
