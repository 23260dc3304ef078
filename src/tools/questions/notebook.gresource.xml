<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/cadre">
    <file>notebook.py</file>
  </gresource>
</gresources>
