/* What a role may do in a conversation or a run. It is worked out from today's settings and the names in the
 * journal, so a right that the user takes away is gone from the runs under way too. */
#include "board/chat/conversation.h"

#include "config/policy.h"

static Role *own_role(const Config *config, const char *name, GError **error)
{
    gboolean is_lead = g_ascii_strcasecmp(name, LEAD) == 0;
    const Role *role = config_role(config, name, is_lead ? NULL : error);
    if (role || !is_lead)
        return role ? role_under(role, role, NULL) : NULL;
    g_autoptr(json_t) table =
        json_pack("{ss s[sss] s[sss]}", "profile", "coding", "also_allow", "group:mail", "group:calendar",
                  "group:mcp", "delegates", "executor", "researcher", "writer");
    return role_from_table(config, LEAD, table);
}

static Role *under_chain(const Config *config, const char *name, const json_t *chain, gsize length,
                         json_t *removed, GError **error)
{
    g_autoptr(Role) role = own_role(config, name, error);
    if (!role || !length)
        return g_steal_pointer(&role);
    const char *above = json_string_value(json_array_get(chain, length - 1));
    g_autoptr(Role) parent = under_chain(config, above, chain, length - 1, NULL, error);
    return parent ? role_under(role, parent, removed) : NULL;
}

Role *rights_role(const Config *config, const char *name, const json_t *chain, json_t *removed,
                  GError **error)
{
    return under_chain(config, name, chain, json_array_size(chain), removed, error);
}

gboolean rights_allow_model(Board *board, const char *model, gboolean is_private)
{
    g_autoptr(json_t) choices = models_choices(board->models, is_private);
    return json_has_text(choices, model);
}

/* A role whose own model is in the cloud does private work on the model that its parent used. */
static void choose_model(Role *role, const Ledger *ledger, const char *picked)
{
    const json_t *opened = ledger->task->opened;
    const char *above = json_text(opened, "parent_model");
    if (!picked && above && json_flag(opened, "private") &&
        !rights_allow_model(ledger->board, role->model, TRUE))
        picked = above;
    if (picked) {
        g_free(role->model);
        role->model = g_strdup(picked);
    }
}

/* The role then keeps a memory apart; see desk_memory. */
static void work_for(Role *role, const char *account)
{
    g_autoptr(json_t) shared = role->settings;
    role->settings = json_copy(shared);
    json_set_text(role->settings, "for_account", account);
}

/* The roles are kept with the task, because they must outlive each job. New settings make new ones. */
static gpointer new_roles(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)role_free);
}

static const Way rights_way = {.new_state = new_roles, .free_state = (GDestroyNotify)g_hash_table_unref};

/* However a run is planned, all its work is done by the one role that it was given to. */
const Role *rights_of_step(Ledger *ledger, const Step *step, GError **error)
{
    const json_t *opened = ledger->task->opened;
    gboolean is_worker =
        json_text(opened, "worker") && !step_is(step, KIND_REVIEW) && !step_is(step, KIND_VET);
    const char *name = is_worker ? json_text(opened, "worker") : step_role(step);
    GHashTable *roles = task_state(ledger->task, &rights_way);
    const Config *config = ledger->board->config;
    g_autofree char *key = g_strdup_printf("%p %s", config, name);
    Role *role = g_hash_table_lookup(roles, key);
    if (role || !(role = rights_role(config, name, json_object_get(opened, "chain"), NULL, error)))
        return role;
    choose_model(role, ledger, is_worker ? json_text(opened, "worker_model") : NULL);
    work_for(role, json_text(opened, "account"));
    if (is_worker && json_int(opened, "max_calls"))
        role->max_steps = (int)MIN(role->max_steps, json_int(opened, "max_calls"));
    g_hash_table_insert(roles, g_steal_pointer(&key), role);
    return role;
}
