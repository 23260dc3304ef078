<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/cadre">
    <file compressed="true">manual.1.in</file>
  </gresource>
</gresources>
