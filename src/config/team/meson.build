sources += files(
  'editing.c',
  'labels.c',
  'member.c',
  'reader.c',
  'team.c',
  'templates.c',
  'writer.c',
)
