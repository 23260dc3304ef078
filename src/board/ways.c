/* The list of ways, and finding what they offer. */
#include "board/way.h"

#include "board/blackboard.h"
#include "board/briefing.h"
#include "board/chat/conversation.h"
#include "board/flow/instance.h"
#include "board/granted.h"
#include "board/org/project.h"
#include "board/remote/placement.h"

// clang-format off
const Way *const ways[] = {
    &plan_way,
    &blackboard_way,
    &briefing_way,
    &handoff_way,
    &worker_way,
    &conversation_way,
    &project_way,
    &granted_way,
    &flow_way,
    &placement_way,
    NULL,
};
// clang-format on

const Way *way_named(const char *name)
{
    for (const Way *const *way = ways; name && *way; way++)
        if (g_strcmp0((*way)->name, name) == 0)
            return *way;
    return name ? NULL : &plan_way;
}

const Kind *kind_named(const char *name)
{
    for (const Way *const *way = ways; *way; way++)
        for (const Kind *kind = (*way)->kinds; kind && kind->name; kind++)
            if (g_strcmp0(kind->name, name) == 0)
                return kind;
    return NULL;
}

Request *request_named(const char *name)
{
    for (const Way *const *way = ways; *way; way++)
        for (const Offer *offer = (*way)->requests; offer && offer->name; offer++)
            if (g_strcmp0(offer->name, name) == 0)
                return offer->serve;
    return NULL;
}
