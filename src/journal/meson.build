sources += files(
  'journal.c',
  'personal.c',
  'store.c',
  'vault.c',
)
