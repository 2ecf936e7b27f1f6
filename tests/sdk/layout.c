/* Where each member lies, on a 64-bit platform. This is compiled against today's header and
 * against the frozen one. Lines may be added, and never changed. */
#include <scv/abi.h>
#include <stddef.h>

#define AT(type, member, offset) \
  _Static_assert(offsetof(type, member) == (offset), #member " moved")
#define IS(name, value) _Static_assert((name) == (value), #name " changed")

AT(scv_string, data, 0);
AT(scv_string, size, 8);

AT(scv_option, size, 0);
AT(scv_option, type, 4);
AT(scv_option, name, 8);
AT(scv_option, help, 24);
AT(scv_option, fallback, 40);

AT(scv_activation, size, 0);
AT(scv_activation, input, 8);
AT(scv_activation, output, 16);

AT(scv_sampling, size, 0);
AT(scv_sampling, dimension, 8);
AT(scv_sampling, count, 16);
AT(scv_sampling, seed, 24);
AT(scv_sampling, round, 32);
AT(scv_sampling, points, 40);

AT(scv_selection, size, 0);
AT(scv_selection, candidates, 8);
AT(scv_selection, count, 16);
AT(scv_selection, seed, 24);
AT(scv_selection, round, 32);
AT(scv_selection, residuals, 40);
AT(scv_selection, chosen, 48);

AT(scv_evaluation, size, 0);
AT(scv_evaluation, arity, 8);
AT(scv_evaluation, count, 16);
AT(scv_evaluation, arguments, 24);
AT(scv_evaluation, orders, 32);
AT(scv_evaluation, values, 40);

AT(scv_declaration, size, 0);
AT(scv_declaration, kind, 4);
AT(scv_declaration, flags, 8);
AT(scv_declaration, highest_derivative, 12);
AT(scv_declaration, name, 16);
AT(scv_declaration, help, 32);
AT(scv_declaration, options, 48);
AT(scv_declaration, option_count, 56);
AT(scv_declaration, run, 64);
AT(scv_declaration, data, 72);

AT(scv_coordinate, size, 0);
AT(scv_coordinate, role, 4);
AT(scv_coordinate, name, 8);
AT(scv_coordinate, value, 24);
AT(scv_coordinate, min, 32);
AT(scv_coordinate, max, 40);

AT(scv_host, size, 0);
AT(scv_host, abi_version, 4);
AT(scv_host, extension, 8);
AT(scv_host, fail, 16);
AT(scv_host, declare, 24);
AT(scv_host, option_count, 32);
AT(scv_host, option_key, 40);
AT(scv_host, option_number, 48);
AT(scv_host, option_text, 56);
AT(scv_host, option_formula, 64);
AT(scv_host, constant, 72);
AT(scv_host, lookup, 80);
AT(scv_host, call, 88);
AT(scv_host, coordinate_count, 96);
AT(scv_host, coordinate, 104);
AT(scv_host, field_count, 112);
AT(scv_host, field_name, 120);
AT(scv_host, moved, 128);
AT(scv_host, add_residual, 136);
AT(scv_host, add_field, 144);
AT(scv_host, add_definition, 152);
AT(scv_host, order, 160);
AT(scv_host, make_periodic, 168);
AT(scv_host, add_parameter, 176);

AT(scv_library, size, 0);
AT(scv_library, abi_version, 4);
AT(scv_library, name, 8);
AT(scv_library, version, 24);
AT(scv_library, declare, 40);

IS(SCV_OK, 0);
IS(SCV_FAILED, 1);
IS(SCV_OPTION_NUMBER, 1);
IS(SCV_OPTION_INTEGER, 2);
IS(SCV_OPTION_FLAG, 3);
IS(SCV_OPTION_TEXT, 4);
IS(SCV_OPTION_TEXTS, 5);
IS(SCV_OPTION_FORMULA, 6);
IS(SCV_OPTION_FORMULAS, 7);
IS(SCV_OPTION_VALUES, 8);
IS(SCV_OPTION_RESIDUALS, 9);
IS(SCV_KIND_EQUATION, 1);
IS(SCV_KIND_CONDITION, 2);
IS(SCV_FLAG_INITIAL, 1);
IS(SCV_FLAG_INTERFACE, 8);
IS(SCV_KIND_ACTIVATION, 3);
IS(SCV_FLAG_WHOLE, 2);
IS(SCV_KIND_SAMPLER, 4);
IS(SCV_FLAG_ADAPTIVE, 4);
IS(SCV_KIND_FUNCTION, 5);
IS(SCV_ROLE_SPACE, 0);
IS(SCV_ROLE_TIME, 1);
IS(SCV_ROLE_PARAMETER, 2);

AT(scv_layout, size, 0);
AT(scv_layout, placement, 4);
AT(scv_layout, periodic, 8);
AT(scv_layout, axes, 12);
AT(scv_layout, points, 16);
AT(scv_layout, min, 32);
AT(scv_layout, max, 48);
AT(scv_layout, inputs, 64);
AT(scv_layout, input_count, 72);
AT(scv_layout, outputs, 80);
AT(scv_layout, output_count, 88);
AT(scv_layout, frames, 96);
AT(scv_layout, frames_in, 104);
AT(scv_layout, frames_out, 112);
AT(scv_layout, first_time, 120);
AT(scv_layout, last_time, 128);

AT(scv_sample, size, 0);
AT(scv_sample, seed, 8);
AT(scv_sample, number, 16);
AT(scv_sample, input, 24);
AT(scv_sample, output, 32);

AT(scv_host, describe, 184);

IS(SCV_KIND_DATASET, 6);
IS(SCV_PLACEMENT_NODES, 0);
IS(SCV_PLACEMENT_CELLS, 1);
IS(SCV_PLACEMENT_OPEN, 2);
