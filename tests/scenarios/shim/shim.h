/* A library that faults.py preloads into Cadre, to make the disk and the clock go wrong from outside. */
#pragma once

#include <dlfcn.h>

/* The function that this one stands in front of. */
#define NEXT(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))
