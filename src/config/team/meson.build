sources += files(
  'labels.c',
  'member.c',
  'reader.c',
  'team.c',
  'templates.c',
  'writer.c',
)
