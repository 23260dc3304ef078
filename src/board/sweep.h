/* What keeps work going when nobody waits on it. It needs no model. */
#pragma once

#include "board/board.h"

/* Resumes the unfinished tasks of the workspace and carries their posts. */
void sweep_resume(Board *board);

/* Looks after the open tasks now and then, for as long as the board lasts. */
void sweep_regularly(Board *board);
