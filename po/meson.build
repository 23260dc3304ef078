translations = import('i18n').gettext('cadre')[0]
