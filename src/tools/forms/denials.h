/* What a request says that it does not want, or wants left as it is. */
#pragma once

#include "tools/forms/wording.h"

/* Silences those words, so that "not the sum" asks for no sum. */
void denials_pass(Mentions *mentions);
