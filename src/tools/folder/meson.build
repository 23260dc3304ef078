sources += files(
  'changes.c',
  'draft.c',
  'grant.c',
  'tidy.c',
)
