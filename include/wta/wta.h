/* All of libwta. base.h has the conventions that every part follows. */
#pragma once

#include "approx.h"
#include "base.h"
#include "certify.h"
#include "circuit.h"
#include "compile.h"
#include "coverage.h"
#include "encode.h"
#include "formats.h"
#include "limits.h"
#include "output.h"
#include "pictures.h"
#include "problem.h"
#include "search.h"
#include "unroll.h"
#include "verify.h"
#include "witness.h"
