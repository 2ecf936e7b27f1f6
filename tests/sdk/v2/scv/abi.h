/* The scvhost plugin ABI. This header is its specification; <scv/scv.hpp> is a layer over it.
 *
 * Plugins describe and the host computes. An equation, a condition or an activation runs once, at
 * set-up, and builds its mathematics as an expression that the host owns. It never sees a tensor.
 *
 * Rules
 * 1. Only C crosses. No exception may leave a callback, and none leaves a host function.
 * 2. Every struct but scv_string starts with its size. It grows only at its end, and only with a
 *    new SCV_ABI_VERSION. The host takes a member that a plugin's size does not cover as zero.
 * 3. A fallible call returns a status. After a host function has failed, return SCV_FAILED: the
 *    host already holds the message. For a fault of your own, call `fail` first.
 * 4. Whoever allocates frees. The host copies what it is given before it returns. Its strings, its
 *    expressions and the context are valid until the callback that received them returns.
 * 5. Callbacks run on one thread at a time, except a function's and a data set's, which several may
 *    run at once. Each calls the host from its own thread only.
 * 6. A callback's result depends on its arguments alone. Randomness comes from the host's seed. */
#ifndef SCV_ABI_H
#define SCV_ABI_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SCV_ABI_VERSION 2

typedef int32_t scv_status;
#define SCV_OK 0
#define SCV_FAILED 1

/* UTF-8, not terminated. */
typedef struct scv_string {
  const char* data;
  uint64_t size;
} scv_string;

#define SCV_LITERAL(text) {text, sizeof(text) - 1}

/* An expression, real or complex. Zero is never a valid one. */
typedef uint64_t scv_expr;

/* The host's state during one callback. */
typedef struct scv_context scv_context;
typedef struct scv_host scv_host;

/* ---- Options ------------------------------------------------------------------------------- */

#define SCV_OPTION_NUMBER 1    /* a real number */
#define SCV_OPTION_INTEGER 2   /* a whole number, read as a number */
#define SCV_OPTION_FLAG 3      /* true or false, read as the number 1 or 0 */
#define SCV_OPTION_TEXT 4      /* a string */
#define SCV_OPTION_TEXTS 5     /* a list of strings */
#define SCV_OPTION_FORMULA 6   /* a formula, which may vary or hold unknowns */
#define SCV_OPTION_FORMULAS 7  /* a list of formulas */
#define SCV_OPTION_VALUES 8    /* formulas, keyed by fields or definitions: {"u": "sin(x)"} */
#define SCV_OPTION_RESIDUALS 9 /* formulas that may hold "=", in a list or keyed by any names */

typedef struct scv_option {
  uint32_t size;
  uint32_t type;
  scv_string name;
  scv_string help;
  /* The default as JSON text. Empty: the user must give the option. "null": it may be absent. */
  scv_string fallback;
} scv_option;

/* ---- Kinds, and the request that each one's callback receives ------------------------------ */

/* No request. Calls add_field, then add_residual. Read formulas after adding the fields. */
#define SCV_KIND_EQUATION 1

/* No request. Calls add_residual, for the points that the manifest selects. */
#define SCV_KIND_CONDITION 2
#define SCV_FLAG_INITIAL 1 /* its points lie at the first time, not on the boundary */
/* Its points lie between two regions. It runs once for each side, with that side's fields and
 * definitions, and the host drives the difference of each residual to zero. */
#define SCV_FLAG_INTERFACE 8

/* scv_activation. A real function, which the host applies to both parts of a complex neuron. */
#define SCV_KIND_ACTIVATION 3
#define SCV_FLAG_WHOLE 2 /* a function of the whole complex value instead */

typedef struct scv_activation {
  uint32_t size;
  scv_expr input;
  scv_expr output; /* set by the plugin */
} scv_activation;

/* scv_sampling. */
#define SCV_KIND_SAMPLER 4
#define SCV_FLAG_ADAPTIVE 4 /* receives scv_selection instead */

typedef struct scv_sampling {
  uint32_t size;
  uint64_t dimension;
  uint64_t count;
  uint64_t seed;
  uint64_t round; /* 0 for the first draw; each later one should give other points */
  double* points; /* [count][dimension]; the plugin sets all, within [0, 1] */
} scv_sampling;

typedef struct scv_selection {
  uint32_t size;
  uint64_t candidates;
  uint64_t count; /* at most `candidates` */
  uint64_t seed;
  uint64_t round;
  const double* residuals; /* [candidates]; magnitudes, finite and not negative */
  uint64_t* chosen;        /* [count]; the plugin sets all, below `candidates` */
} scv_selection;

/* scv_evaluation. A real function that formulas call by name. It runs inside training steps, on the
 * CPU, and may call only `fail`. Its options are its arguments, in order: SCV_OPTION_FORMULA for
 * one that may vary, NUMBER or INTEGER for one that must be a constant. Their fallbacks are
 * typical values, around which `scvhost plugin check` tries the function. */
#define SCV_KIND_FUNCTION 5

typedef struct scv_evaluation {
  uint32_t size;
  uint64_t arity;
  uint64_t count;
  const double* const* arguments; /* [arity][count] */
  const uint32_t* orders;         /* [arity]; the derivative wanted, all zero for the value */
  double* values;                 /* [count]; the plugin sets all, to NaN where there is none */
} scv_evaluation;

/* scv_sample. Since version 2. Examples for an operator to learn from, made by a classical solver.
 * The first request has a null `output`: the plugin only calls `describe`. Each later one, with the
 * same options, is for one sample, whose values depend on those, `seed` and `number` alone. */
#define SCV_KIND_DATASET 6

#define SCV_PLACEMENT_NODES 0 /* the first and the last point lie on the ends of an axis */
#define SCV_PLACEMENT_CELLS 1 /* the centres of equal cells */
#define SCV_PLACEMENT_OPEN 2  /* as nodes, with the one on the far end left out */

/* What every sample looks like: a steady pair of fields, or one trajectory. */
typedef struct scv_layout {
  uint32_t size;
  uint32_t placement;
  uint32_t periodic; /* 1 if every axis is */
  uint32_t axes;     /* 1 or 2: x, and then y */
  uint64_t points[2];
  double min[2];
  double max[2];
  const scv_string* inputs; /* the names of the channels; none in a trajectory */
  uint64_t input_count;
  const scv_string* outputs;
  uint64_t output_count;
  uint64_t frames;     /* of a trajectory, evenly spaced in time; 0 for a steady pair */
  uint64_t frames_in;  /* how many an operator is given, unless the manifest says otherwise */
  uint64_t frames_out; /* and how many of the next it predicts */
  double first_time;
  double last_time;
} scv_layout;

typedef struct scv_sample {
  uint32_t size;
  uint64_t seed;
  uint64_t number; /* counted from 0 */
  float* input;    /* [x][y][input]; the plugin sets all, to finite values */
  float* output;   /* [x][y][output], or [frame][x][y][output]; likewise */
} scv_sample;

typedef struct scv_declaration {
  uint32_t size;
  uint32_t kind;
  uint32_t flags;
  uint32_t highest_derivative; /* of a function: the largest sum of `orders` that it can give */
  scv_string name;             /* what a manifest gives as "type"; unique within the kind */
  scv_string help;
  const scv_option* const* options;
  uint64_t option_count;
  scv_status (*run)(const scv_host* host, scv_context* context, void* request, void* data);
  void* data; /* handed back to `run`; must live as long as the library is loaded */
} scv_declaration;

/* ---- The host ------------------------------------------------------------------------------ */

#define SCV_ROLE_SPACE 0
#define SCV_ROLE_TIME 1
#define SCV_ROLE_PARAMETER 2 /* of a family of problems, and an input of the network */

/* The caller sets `size`; the host fills in the rest. */
typedef struct scv_coordinate {
  uint32_t size;
  uint32_t role;
  scv_string name;
  scv_expr value;
  double min;
  double max;
} scv_coordinate;

struct scv_host {
  uint32_t size;
  uint32_t abi_version;

  /* An optional feature by its revisioned name, such as "scv.example/1". Null if unknown. */
  const void* (*extension)(scv_string name);
  /* Gives the user `message`, with the plugin's name and its place in the manifest. */
  void (*fail)(scv_context*, scv_string message);
  /* [scv_library.declare only] */
  scv_status (*declare)(scv_context*, const scv_declaration*);

  /* [any run] An option is a list of items: none if it is absent, one if it is a single value.
   * The key of an item that has none is its position, counted from 1. */
  scv_status (*option_count)(scv_context*, scv_string option, uint64_t* count);
  scv_status (*option_key)(scv_context*, scv_string option, uint64_t item, scv_string* key);
  scv_status (*option_number)(scv_context*, scv_string option, uint64_t item, double* number);
  scv_status (*option_text)(scv_context*, scv_string option, uint64_t item, scv_string* text);

  /* [equation, condition, activation] */
  scv_status (*option_formula)(scv_context*, scv_string option, uint64_t item, scv_expr* formula);
  scv_status (*constant)(scv_context*, double re, double im, scv_expr* constant);
  /* Any name that a formula could use: "x", "pi", "u_xx". */
  scv_status (*lookup)(scv_context*, scv_string name, scv_expr* value);
  /* Any operator or function of the formula language, by its spelling: "+", "<=", "tanh", "d". */
  scv_status (*call)(scv_context*, scv_string function, const scv_expr* args, uint64_t count,
                     scv_expr* result);

  /* [equation, condition] Coordinates are in the manifest's order, fields in the equation's. */
  scv_status (*coordinate_count)(scv_context*, uint64_t* count);
  scv_status (*coordinate)(scv_context*, uint64_t index, scv_coordinate* coordinate);
  scv_status (*field_count)(scv_context*, uint64_t* count);
  scv_status (*field_name)(scv_context*, uint64_t index, scv_string* name);
  /* The value of `expr` where `coordinate` equals `to`, an expression of the coordinates. */
  scv_status (*moved)(scv_context*, scv_expr expr, scv_expr coordinate, scv_expr to,
                      scv_expr* result);
  /* To be driven to zero. A complex one counts as two real ones. */
  scv_status (*add_residual)(scv_context*, scv_string name, scv_expr residual);

  /* [equation] */
  scv_status (*add_field)(scv_context*, scv_string name, uint32_t is_complex, scv_expr* field);
  /* Names an expression for the user's formulas, data and outputs. */
  scv_status (*add_definition)(scv_context*, scv_string name, scv_expr value);

  /* [condition] The highest derivative of `field` along `coordinate` in the equation. */
  scv_status (*order)(scv_context*, scv_expr field, scv_expr coordinate, uint64_t* order);
  /* Joins the two faces of a coordinate. If `exact`, the network itself becomes periodic.
   * Otherwise the condition's points lie on the lower face, and it adds residuals there. */
  scv_status (*make_periodic)(scv_context*, scv_expr coordinate, uint32_t exact);

  /* [activation] A real number that is trained, one for each place where the function applies. */
  scv_status (*add_parameter)(scv_context*, scv_string name, double initial, scv_expr* parameter);

  /* [dataset] Since version 2. */
  scv_status (*describe)(scv_context*, const scv_layout* layout);
};

/* ---- The library --------------------------------------------------------------------------- */

typedef struct scv_library {
  uint32_t size;
  uint32_t abi_version; /* SCV_ABI_VERSION. A host loads its own version and all earlier ones */
  scv_string name;
  scv_string version;
  /* Called once, after loading: calls host->declare for each plugin in the library. */
  scv_status (*declare)(const scv_host* host, scv_context* context);
} scv_library;

/* The one symbol that a library exports. The result lives as long as the library is loaded. */
__attribute__((visibility("default"))) const scv_library* scv_entry(void);

#ifdef __cplusplus
}
#endif

#endif
