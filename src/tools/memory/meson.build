sources += files(
  'remember.c',
  'search.c',
  'skill.c',
)
