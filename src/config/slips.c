#include "config/slips.h"

#include <glib.h>
#include <glib/gi18n.h>

enum {
    LONGEST_LINE = 4096 /* bytes; nobody typed a longer one */
};

typedef struct {
    const char *pattern, *advice;
} Slip;

#define FENCE                                                                                                \
    {                                                                                                        \
        "^```", N_("This line is a Markdown fence. Remove it, and the one at the end.")                      \
    }

static const Slip toml_slips[] = {
    FENCE,
    {"[“”‘’＂＇「」]", N_("This line has curly or full-width quotes. Use plain ones: \"like this\".")},
    {"^\\s*[\\w.-]+(\\s*[:：]|\\s+[^=＝\\s]|\\s*$)", N_("This line has no \"=\". Write it as: key = value")},
    {"=\\s*\\[?\\s*(?!true\\b|false\\b)[\\pL/~.]", N_("Text must be in quotes: key = \"like this\"")},
    {"[＝，［］【】＃。　\u00a0]", N_("This line has a full-width sign or space. Use plain ones: = , [ ] #")},
    {"^\\s*\\[.*[^[:ascii:]]", N_("A name that is not in ASCII must be in quotes: [role.\"名称\"]")},
    {0},
};

static const Slip yaml_slips[] = {
    FENCE,
    {"^ *\t", N_("This line is indented with a tab. Use spaces.")},
    {"^[ -]*(?:[\u00a0\u3000]|\\w+ *(?:：|:[\u00a0\u3000]))",
     N_("This line has a full-width colon or an unusual space. Use a plain colon and plain spaces.")},
    {"^[ -]*\\w+:[^ /]", N_("This line needs a space after its colon.")},
    {"^[ -]*\\w+: +[^\\s\"'{[|>].*:( |$)",
     N_("Text with a colon in it must be in quotes: key: \"like: this\"")},
    {0},
};

/* The first that matches the line, with its strings emptied and its comment gone, says what is wrong. */
static const char *advice_for(const Slip *slips, const char *text, int number)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    if (number < 1 || (guint)number > g_strv_length(lines) || strlen(lines[number - 1]) > LONGEST_LINE)
        return NULL;
    g_autoptr(GRegex) strings = g_regex_new("([\"'])(?:(?!\\1).)*\\1|#.*", 0, 0, NULL);
    g_autofree char *bare = g_regex_replace(strings, lines[number - 1], -1, 0, "\\1\\1", 0, NULL);
    for (; bare && slips->pattern; slips++)
        if (g_regex_match_simple(slips->pattern, bare, 0, 0))
            return _(slips->advice);
    return NULL;
}

const char *slip_in_toml(const char *text, int line)
{
    return advice_for(toml_slips, text, line);
}

const char *slip_in_yaml(const char *text, int line)
{
    return advice_for(yaml_slips, text, line);
}
