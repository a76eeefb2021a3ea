/* Input past these limits is refused at once. docs/limits.md lists them. */
#pragma once

#define WTA_MAX_COMPETITORS 3000 /* the n of a k-WTA problem */

#define WTA_MAX_FILE_BYTES 1073741824 /* of a circuit or table that is read */
#define WTA_MAX_DIGITS 1000000        /* of an integer or decimal, as written */
#define WTA_MAX_EXPONENT 1000         /* the magnitude of the e in 1e-30 */
#define WTA_MAX_FACTORS 8             /* in a term of circuit text, such as the three of 3/2 x */

#define WTA_MAX_INPUTS 100000    /* of a circuit or table that is read */
#define WTA_MAX_SIGNALS 20000000 /* inputs, gates, sums and competitors of such a circuit */

#define WTA_MAX_TABLE_OUTPUTS 100000     /* of a table that is read */
#define WTA_MAX_ROWS 2000000             /* of a table, after a PLA's cubes are expanded */
#define WTA_MAX_CELLS 50000000           /* rows times columns of a table */
#define WTA_MAX_BOOLEAN_INPUTS 20        /* of a table with a row for every input of 0s and 1s */
#define WTA_MAX_PLA_EXPANSION 1000000000 /* each cube's rows times the outputs that it sets */

#define WTA_MAX_COMPARISONS 20000000 /* in the competitive nodes of Verilog or SMT-LIB output */
