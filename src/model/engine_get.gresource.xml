<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/cadre">
    <file compressed="true">get-engine</file>
  </gresource>
</gresources>
