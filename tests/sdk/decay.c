/* A plugin in plain C: the equation u_t + rate u = 0, and the function twice(x). It is built
 * against the frozen header of version 2, and with each macro below as a library that the host
 * refuses. */
#include <scv/abi.h>
#include <stddef.h>

#ifndef ABI_VERSION
#define ABI_VERSION SCV_ABI_VERSION
#endif
#ifndef DECLARATION_SIZE
#define DECLARATION_SIZE sizeof(scv_declaration)
#endif
#ifndef FUNCTION_NAME
#define FUNCTION_NAME "twice"
#endif

#define TEXT(literal) (scv_string) SCV_LITERAL(literal)

static scv_status decay(const scv_host* host, scv_context* context, void* request, void* data) {
  (void)request, (void)data;
  scv_coordinate t = {.size = sizeof t};
  scv_expr factors[2], terms[2], residual;
  return host->add_field(context, TEXT("u"), 0, &factors[0]) ||
         host->option_formula(context, TEXT("rate"), 0, &factors[1]) ||
         host->coordinate(context, 0, &t) ||
         host->call(context, TEXT("d"), (scv_expr[]){factors[0], t.value}, 2, &terms[0]) ||
         host->call(context, TEXT("*"), factors, 2, &terms[1]) ||
         host->call(context, TEXT("+"), terms, 2, &residual) ||
         host->add_residual(context, TEXT("decay"), residual);
}

static scv_status twice(const scv_host* host, scv_context* context, void* request, void* data) {
  (void)host, (void)context, (void)data;
  const scv_evaluation* batch = request;
  for (uint64_t n = 0; n < batch->count; ++n)
    batch->values[n] = batch->orders[0] == 0 ? 2 * batch->arguments[0][n] : 2;
  return SCV_OK;
}

static scv_status declare(const scv_host* host, scv_context* context) {
  const scv_option rate = {sizeof rate, SCV_OPTION_FORMULA, TEXT("rate"), TEXT("Of decay"),
                           TEXT("1")};
  const scv_option* options[] = {&rate};
  /* With room after it, as in a later version. */
  struct {
    scv_declaration known;
    uint64_t later;
  } equation = {{.size = DECLARATION_SIZE + sizeof(uint64_t),
                 .kind = SCV_KIND_EQUATION,
                 .name = TEXT("decay"),
                 .help = TEXT("u_t + rate u = 0"),
                 .options = options,
                 .option_count = 1,
                 .run = decay},
                UINT64_MAX};
  const scv_declaration function = {.size = DECLARATION_SIZE,
                                    .kind = SCV_KIND_FUNCTION,
                                    .highest_derivative = 1,
                                    .name = TEXT(FUNCTION_NAME),
                                    .help = TEXT("Twice a rate"),
                                    .options = options,
                                    .option_count = 1,
                                    .run = twice};
  return host->declare(context, &equation.known) || host->declare(context, &function);
}

const scv_library* scv_entry(void) {
  static const scv_library library = {sizeof library, ABI_VERSION, SCV_LITERAL("decay"),
                                      SCV_LITERAL("1.0.0"), declare};
  return &library;
}
