#include "tools/reading/themes.h"

#include "memory/rank.h"
#include "memory/terms.h"
#include "tools/reading/cite.h"
#include "tools/reading/notes.h"

#include <math.h>

static const double ALIKE = 0.25; /* the cosine from which two notes share a theme */

enum {
    MOST_COMPARED = 128 /* beyond this many notes a sample measures support, so that cost stays linear */
};

typedef struct {
    json_t *note;
    json_t *weights; /* each stem's, in a vector of length 1 */
    double relevance;
    gboolean is_taken;
} Member;

static void clear_member(gpointer member)
{
    json_decref(((Member *)member)->weights);
}

/* A word in every note, such as the subject of them all, weighs next to nothing. */
static void weigh(json_t *stems, const json_t *note_counts, gsize notes)
{
    const char *stem;
    json_t *weight;
    double squares = 0;
    json_object_foreach (stems, stem, weight) {
        double rarity = log((double)(notes + 1) / (double)json_int(note_counts, stem));
        json_object_set_new(stems, stem, json_real(rarity));
        squares += rarity * rarity;
    }
    json_object_foreach (stems, stem, weight)
        json_real_set(weight, json_real_value(weight) / sqrt(squares));
}

static GArray *list_members(const json_t *notes, const char *request)
{
    GArray *members = g_array_new(FALSE, FALSE, sizeof(Member));
    g_array_set_clear_func(members, clear_member);
    g_autoptr(json_t) topic = rank_topic_of(request);
    g_autofree char *asked = json_join(topic, " ");
    g_autoptr(json_t) note_counts = json_object();
    json_each (note, notes) {
        Member member = {note, terms_stems(note_text(note)), terms_shared(asked, note_text(note)), FALSE};
        g_array_append_val(members, member);
        const char *stem;
        json_t *present;
        json_object_foreach (member.weights, stem, present)
            json_object_set_new(note_counts, stem, json_integer(json_int(note_counts, stem) + 1));
    }
    for (guint i = 0; i < members->len; i++)
        weigh(g_array_index(members, Member, i).weights, note_counts, members->len);
    return members;
}

static double likeness(const Member *a, const Member *b)
{
    const char *stem;
    json_t *weight;
    double sum = 0;
    json_object_foreach (a->weights, stem, weight)
        sum += json_real_value(weight) * json_real_value(json_object_get(b->weights, stem));
    return sum;
}

static gboolean is_in_theme(const Member *member, const Member *centre)
{
    return !member->is_taken && (member == centre || likeness(member, centre) >= ALIKE);
}

/* A sentence that the model wrote reads better than a raw passage, and one with few words says little. */
static double standing(const GArray *members, const Member *centre)
{
    double support = 0;
    guint stride = 1 + members->len / MOST_COMPARED;
    for (guint i = 0; i < members->len; i += stride)
        if (is_in_theme(&g_array_index(members, Member, i), centre))
            support += stride * (1 + likeness(&g_array_index(members, Member, i), centre) / 4);
    double substance = (double)MIN(json_object_size(centre->weights), 7) / 7;
    return 20 * centre->relevance + support * substance * (json_text(centre->note, "point") ? 1 : 0.5);
}

static Member *best_centre(const GArray *members)
{
    Member *best = NULL;
    double highest = -1;
    for (guint i = 0; i < members->len; i++) {
        Member *member = &g_array_index(members, Member, i);
        double score = member->is_taken ? -1 : standing(members, member);
        best = score > highest ? member : best;
        highest = MAX(highest, score);
    }
    return best;
}

static json_t *take_theme(GArray *members, Member *centre)
{
    g_autoptr(json_t) theme = json_pack("[O]", centre->note);
    centre->is_taken = TRUE;
    for (guint i = 0; json_text(centre->note, "point") && i < members->len; i++) {
        Member *member = &g_array_index(members, Member, i);
        if (is_in_theme(member, centre)) {
            json_array_append(theme, member->note);
            member->is_taken = TRUE;
        }
    }
    return cite_new_note(json_text(centre->note, "point"), theme, json_flag(centre->note, "disputed"));
}

json_t *themes_of(const json_t *notes, const char *request, gsize most)
{
    g_autoptr(GArray) members = list_members(notes, request);
    json_t *themes = json_array();
    for (Member *centre; json_array_size(themes) < most && (centre = best_centre(members));)
        json_array_append_new(themes, take_theme(members, centre));
    return themes;
}
