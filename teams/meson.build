sources += import('gnome').compile_resources('shipped_teams', 'teams.gresource.xml', c_name: 'shipped_teams')
