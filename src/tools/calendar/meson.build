libraries += cc.find_library('ical', has_headers: 'libical/ical.h')
sources += files(
  'add.c',
  'agenda.c',
  'calendars.c',
  'read.c',
)
