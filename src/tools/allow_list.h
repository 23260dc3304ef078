/* Whether a role's `commands` cover a shell command. Only a small part of the shell's language is understood:
 * plain and quoted words, stages joined by | && || ; or a new line, and 2>&1 or >/dev/null. Whatever else the
 * command holds is for a person to judge. */
#pragma once

#include "config/config.h"

/* Where the role and each of its parents cover every stage, the command as it was understood, with each word
 * quoted and each stage a program rather than one of the shell's own. Otherwise NULL. The caller owns it. */
char *allow_list_script(const Role *role, const char *command);
