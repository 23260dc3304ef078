/* What code reads in people's and models' sentences. */
#include "fuzz.h"

#include "../unit/forms_fixture.h"

#include "journal/personal.h"
#include "memory/chunks.h"
#include "memory/passages.h"
#include "tools/grounding.h"
#include "tools/questions/blanks.h"
#include "tools/references.h"

/* Every request ends in a report. */
void fuzz_forms(const Input *input)
{
    put(input->bench, "inbox/sales.csv",
        "order_id,date,region,product,qty,amount,status\nA1,2025-01-05,East,Pen,2,20,paid\n"
        "A2,2025-02-14,华北,Ink,1,-25.5,refunded\nA2,2025-02-14,华北,Ink,1,-25.5,refunded\nA3,2025-03-02,,"
        "Pen,4,,paid\n");
    g_autoptr(json_t) run = run_request(&input->bench->desk, input->text, NULL, NULL);
    assert_sound(run);
    g_assert_nonnull(json_text(run, "status"));
}

void fuzz_blanks(const Input *input)
{
    g_autoptr(json_t) blanks = blanks_find(input->text);
    assert_sound(blanks);
    /* The name goes into Python as it is. */
    json_each (blank, blanks)
        g_assert_true(g_regex_match_simple("\\A[^\\W\\d]\\w*\\z", json_text(blank, "name"), 0, 0));
}

void fuzz_references(const Input *input)
{
    put(input->bench, "inbox/talk.txt", "Ann: Prices are too high. We left in May.\n李：价格太高了。\n");
    ToolCall call = {.desk = &input->bench->desk, .deadline = g_get_monotonic_time() + G_TIME_SPAN_SECOND};
    g_autoptr(GError) error = NULL;
    g_autofree char *text = references_expand(&call, input->text, &error);
    assert_outcome(text != NULL, error);
    assert_utf8(text);
}

/* Marks only add to a text, and no quotation is borne out by a source that says nothing. */
void fuzz_claims(const Input *input)
{
    g_autoptr(Claims) claims = claims_find(input->text);
    g_autoptr(json_t) before = claims_left(claims);
    claims_bear_out(claims, "", MATCH_ROUNDED, NULL);
    g_autoptr(json_t) after = claims_left(claims);
    g_assert_true(json_equal(before, after));
    g_autofree char *marked = claims_marked(claims, "[?]");
    assert_utf8(marked);
    g_assert_cmpuint(strlen(marked), >=, input->size);
    claims_bear_out(claims, input->text, MATCH_EXACT, NULL);
}

/* Passages are the text's own words, and chunks lie in it in order. */
void fuzz_passages(const Input *input)
{
    g_autoptr(json_t) passages = passages_of(input->text);
    g_autofree char *whole = grounding_essence(input->text);
    json_each (passage, passages) {
        g_autofree char *words = grounding_essence(json_text(passage, "text"));
        g_assert_nonnull(strstr(whole, words));
    }
    for (Cutting cutting = CUT_DOCUMENT; cutting <= CUT_NOTES; cutting++) {
        g_autoptr(GArray) chunks = chunks_of(input->text, cutting);
        const char *end = input->text;
        for (guint i = 0; i < chunks->len; i++) {
            const Chunk *chunk = &g_array_index(chunks, Chunk, i);
            g_assert_true(chunk->text >= end && g_utf8_validate_len(chunk->text, chunk->length, NULL));
            g_assert_true(!chunk->title_length ||
                          g_utf8_validate_len(chunk->title, chunk->title_length, NULL));
            end = chunk->text + chunk->length;
        }
    }
}

static char *unchanged(G_GNUC_UNUSED const char *kind, const char *found, G_GNUC_UNUSED gpointer unused)
{
    return g_strdup(found);
}

/* Nothing but the finds is touched. */
void fuzz_personal(const Input *input)
{
    g_autofree char *text = personal_replace(input->text, unchanged, NULL);
    g_assert_cmpstr(text, ==, input->text);
}
