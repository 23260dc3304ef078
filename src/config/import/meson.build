sources += files(
  'claw_files.c',
  'claw_models.c',
  'claw_servers.c',
  'claw_source.c',
  'claw_tools.c',
  'coordclaw.c',
  'import.c',
  'openclaw.c',
  'sections.c',
)
