#include "tools/forms/verdicts.h"

#include "base/phrases.h"

gboolean run_says(Run run, const char *name)
{
    parts_each (part, run)
        if (part_says(part, name))
            return TRUE;
    return FALSE;
}

/* The last value of "fold Cardboard into Paper" and of "…, so use Paper"; else NULL. */
static const char *merged_into(const Part *part)
{
    const Fault *faults = (Fault *)part->faults->data;
    gboolean is_pair = part->faults->len == 2 && faults[0].cell && faults[1].cell &&
                       faults[0].field == faults[1].field && faults[0].cell != faults[1].cell;
    if (part->faults->len == 1 && part->follows_fault && part_says(part, "adopts"))
        return faults[0].cell;
    return is_pair && part_says(part, "merges") ? faults[1].cell : NULL;
}

char *part_filler(const Part *part)
{
    g_auto(GStrv) found = phrase_search("remedies.filler", part->text);
    faults_each (fault, part)
        if (found && fault->kind == FAULT_BLANK && fault->value &&
            !g_ascii_strcasecmp(fault->value, found[1]))
            return NULL;
    return g_strdup(found ? found[1] : merged_into(part));
}

guint part_remedies(const Part *part)
{
    static const struct {
        const char *pattern;
        Remedy remedy;
    } cues[] = {{"remedies.spare", REMEDY_KEEP},        {"remedies.refuse", REMEDY_DROP},
                {"remedies.positive", REMEDY_POSITIVE}, {"remedies.zero", REMEDY_ZERO},
                {"remedies.clear", REMEDY_CLEAR},       {"remedies.drop", REMEDY_DROP},
                {"remedies.keep", REMEDY_KEEP}};
    if (!part->faults->len && part_says(part, "figures") && part_says(part, "omit"))
        return 0; /* "skip them in the average" */
    if (!part->faults->len && part_says(part, "format") &&
        !(part_says(part, "rows") && part_says(part, "drop")))
        return 0; /* "strip the spaces" */
    g_autofree char *filler = part_filler(part);
    g_autofree char *words = g_strdup(part->words);
    guint remedies = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(cues); i++) {
        g_autoptr(GRegex) cue = phrase_pattern(cues[i].pattern);
        g_autofree char *before = g_steal_pointer(&words);
        words = g_regex_replace_literal(cue, before, -1, 0, "|", 0, NULL);
        remedies |= g_str_equal(words, before) ? 0 : cues[i].remedy;
    }
    gboolean writes = filler ? remedies <= REMEDY_KEEP : remedies <= REMEDY_KEEP && part_says(part, "writes");
    return remedies | (writes ? REMEDY_WRITE : 0);
}

/* "TEST rows and blanks", "…, along with the duplicates", or the same fault again. A value may be what is to
 * be written. */
static gboolean goes_with(const Part *part, const Part *own)
{
    const Fault *fault = (Fault *)part->faults->data, *owned = (Fault *)own->faults->data;
    return part->is_item || fault->kind == FAULT_VALUE || fault->kind == FAULT_DUPLICATE ||
           (fault->kind == owned->kind && fault->field == owned->field);
}

guint run_remedy_for(Run run, const Part *own, const Part **source)
{
    guint remedies = 0;
    for (*source = own; *source < run.end; ++*source) {
        g_autofree char *filler = part_filler(*source);

        if (*source > own && (*source)->faults->len && ((remedies && !filler) || !goes_with(*source, own)))
            break;
        remedies |= part_remedies(*source);
        /* "They got cut off, so make them 0" is at odds with itself, which no fault's mending takes. */
        const Part *next = *source + 1;
        if (remedies == REMEDY_DROP && next < run.end && !next->faults->len && !next->is_item)
            remedies |= part_remedies(next) & (REMEDY_ZERO | REMEDY_POSITIVE);
        if (remedies & ~(guint)REMEDY_KEEP)
            return remedies & ~(guint)REMEDY_KEEP;
    }
    for (*source = own; !remedies && *source > run.first;)
        remedies = part_remedies(--*source);
    return remedies == REMEDY_KEEP ? remedies : remedies & ~(guint)REMEDY_KEEP;
}

gboolean part_names_an_edge(const Part *part)
{
    return part_says(part, "first") || part_says(part, "last");
}

static gboolean rejects(const Part *part)
{
    return part_remedies(part) == REMEDY_DROP || part_says(part, "outdated") ||
           (part_says(part, "slip") && !part_says(part, "differs"));
}

/* In "where the amounts differ, drop those rows" it is not the repeats that go. */
static gboolean drops_all_that_differ(Run run)
{
    gboolean drops = FALSE;
    parts_each (part, run)
        drops |= part_remedies(part) == REMEDY_DROP && part_says(part, "all_of_them") && !part->faults->len;
    return drops && run_says(run, "conflicts") && !run_says(run, "format") && !run_says(run, "keep") &&
           !run_says(run, "first") && !run_says(run, "last");
}

gboolean run_keeps_neither(Run run)
{
    return run_says(run, "neither") || drops_all_that_differ(run);
}

const char *run_survivor(Run run)
{
    gboolean keeps[2] = {FALSE, FALSE};
    parts_each (part, run) {
        const Part *verdict = part;
        while (!rejects(verdict) && !part_says(verdict, "chooses") && verdict + 1 < run.end &&
               !verdict[1].faults->len && !part_names_an_edge(verdict + 1))
            verdict++;
        g_auto(GStrv) loser = phrase_search("remedies.loser", part->words);
        gboolean drops = loser || rejects(verdict);
        gboolean chooses =
            drops || part_says(verdict, "chooses") || run_says(run, "first") != run_says(run, "last");
        keeps[drops] |= chooses && phrase_matches("remedies.first", loser ? loser[1] : part->words);
        keeps[!drops] |= chooses && phrase_matches("remedies.last", loser ? loser[1] : part->words);
    }
    if (run_keeps_neither(run))
        return "neither";
    return keeps[0] == keeps[1] ? NULL : keeps[0] ? "first" : "last";
}
