import('i18n').gettext('cadre')
