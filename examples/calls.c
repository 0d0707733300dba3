// A closure that prints the arguments of each call.
#include <codelet/closure.h>
#include <stdio.h>

static void step(const struct codelet_step* step) {
  if (step->bci != 0) return;
  printf("%s.%s", step->method->class_name, step->method->name);
  const struct codelet_value* local;
  for (uint32_t i = 0; (local = step->local(step, i)); i++) printf(" %s", local->text);
  puts("");
}

const struct codelet_closure codelet_closure_definition = {CODELET_CLOSURE_VERSION, NULL, step, NULL};
