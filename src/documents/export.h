/* Markdown (with GitHub's tables) as a file to hand on. Raw HTML stays text, and the result loads nothing
 * from anywhere: a picture that is not inlined is replaced by its description. */
#pragma once

#include "base/text.h"

/* The bytes of the picture at a relative path, owned by the caller, or NULL. It must confine the path. */
typedef GBytes *(*ImageResolver)(const char *path, gpointer data);

/* All members are borrowed. */
typedef struct {
    const char *markdown;
    ImageResolver resolve; /* for SVG, PNG and JPEG; may be NULL */
    gpointer data;
} Export;

/* One self-contained page, owned by the caller. */
char *export_html(const Export *export, GError **error);

/* A Word file, owned by the caller. Word shows an SVG from its 2016 version on. */
GBytes *export_docx(const Export *export, GError **error);
